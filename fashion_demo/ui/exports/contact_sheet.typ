// Each caption, and under it the photo once for each word. contact_sheet.py writes content.json and the pictures.
#set page(width: 280mm, height: auto, margin: 10mm)
#set text(font: ("Noto Sans", "Noto Sans CJK JP", "Noto Emoji"), size: 10pt, fill: rgb("#24201d"))

#let cell(each) = stack(spacing: 2mm, each.word, image(each.picture, width: 100%))

#for part in json("content.json").parts {
  block(above: 12mm, text(font: ("Libertinus Serif", "Noto Sans CJK JP", "Noto Emoji"), size: 16pt, part.text))
  if part.text != part.written { block(text(fill: rgb("#6d655d"))[The model wrote: #part.written]) }
  grid(columns: (1fr,) * 7, column-gutter: 3mm, row-gutter: 5mm, align: center, ..part.cells.map(cell))
}
