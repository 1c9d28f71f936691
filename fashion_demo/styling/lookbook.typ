// The layout of a lookbook, or of one look. lookbook.py writes content.json and the pictures beside it.
#let content = json("content.json")
#let (paper, ink, quiet) = (rgb(content.paper), rgb("#24201d"), rgb("#6d655d"))
#let fallbacks = ("Noto Sans", "Noto Sans CJK JP", "Noto Emoji")
#let serif = ("Libertinus Serif", ..fallbacks)
#let (page-width, page-height, margin) = (210mm, 297mm, 20mm)
#let (width, height) = (page-width - 2 * margin, page-height - 2 * margin)

#set page(width: page-width, height: page-height, margin: margin)
#set text(font: fallbacks, size: 10pt, fill: ink, lang: "en", region: "gb")
#show heading: set text(font: serif, weight: "regular")
#show heading: set block(above: 0pt, below: 0pt)
#show heading: set par(leading: 0.4em)

// Her words as she wrote them. A word that is wider than the room may break anywhere.
#let wrapped(words, room) = {
  show regex("[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}]{6,}"): word => context {
    if measure(word).width > room { word.text.clusters().map(box).join() } else { word }
  }
  words
}

#let kicker(words) = text(size: 8pt, tracking: 0.08em, fill: quiet, upper(words))

#let picture(item) = image(item.picture, width: 100%, height: 100%, fit: "contain", alt: item.short)

#let flat-lay(columns, tall, named: true) = block(fill: paper, width: width, height: tall, inset: 8mm, {
  let total = columns.map(column => column.width).sum(default: 0)
  let crowded = total > 3
  let unit = (width - 16mm) / calc.max(total, 1.9)
  let stacked(column) = {
    let room = unit * column.width - 4mm
    let shares = calc.max(9, column.items.map(item => item.height).sum())
    let cell(item) = context {
      let name = block(width: room, if named {
        text(size: if crowded { 6pt } else { 8.5pt }, fill: quiet, wrapped(item.short, room))
      })
      let share = (tall - 16mm - 4mm * (column.items.len() - 1)) * item.height / shares
      let left = calc.max(5mm, share - measure(name).height - 1.5mm)
      stack(spacing: 1.5mm, block(width: room, height: calc.min(left, room / item.aspect), picture(item)), name)
    }
    stack(spacing: 4mm, ..column.items.map(cell))
  }
  set align(center + horizon)
  set par(leading: 0.45em)
  grid(columns: columns.map(column => unit * column.width), rows: 100%, ..columns.map(stacked))
})

// The flat-lay gives up height to a long note. One that still does not fit runs on to the next page.
#let look-page(look, number: none) = context {
  let room = if look.score == none { width } else { width - 28mm }
  let size = if look.name.clusters().len() > 60 { 16pt } else { 26pt }
  // A look that she has not named goes by its place in the book.
  let unnamed = number != none and look.name.match(regex("^Look \\d+$")) != none
  let head = block(width: width, spacing: 0pt, grid(
    columns: (room, 1fr),
    row-gutter: 3.5mm,
    if number != none and not unnamed { kicker[Look #number] },
    if look.score != none { align(right, kicker[Score]) },
    heading(text(size: size, if unnamed [Look #number] else { wrapped(look.name, room) })),
    if look.score != none { align(right, text(font: serif, size: 26pt, look.score)) },
  ))
  let notes = block(width: width, spacing: 0pt, {
    if look.note != "" { par(text(font: serif, size: 12.5pt, wrapped(look.note, width))) }
    set text(size: 9pt, fill: quiet)
    list(..look.reasons.map(reason => wrapped(reason, width - 5mm)))
  })
  let spare = height - measure(head).height - measure(notes).height - 18mm
  head
  v(8mm)
  block(spacing: 0pt, flat-lay(look.columns, calc.max(115mm, calc.min(spare, 195mm))))
  v(8mm)
  notes
}

#let cover(book) = page(fill: paper, footer: none, {
  let size = if book.title.clusters().len() > 40 { 22pt } else { 42pt }
  let credit(role, name) = if name != "" {
    stack(spacing: 3mm, kicker(role), text(font: serif, size: 16pt, wrapped(name, width / 2 - 5mm)))
  }
  let credits = (credit("For", book.client), credit("Styled by", book.stylist)).filter(each => each != none)
  let head = block(width: width, {
    v(12mm)
    par(leading: 0.35em, text(font: serif, size: size, wrapped(book.title, width)))
    let size = if book.brief.len() > 400 { 10pt } else { 15pt }
    block(above: 8mm, text(font: serif, size: size, style: "italic", fill: quiet, wrapped(book.brief, width)))
  })
  let foot = block(width: width, {
    if credits != () { line(length: 100%, stroke: 0.4pt + quiet) }
    grid(columns: (1fr, 1fr), column-gutter: 10mm, ..credits)
  })
  head
  context {
    let spare = height - measure(head).height - measure(foot).height - 25mm
    v(1fr)
    if spare > 60mm { flat-lay(book.looks.first().columns, calc.min(spare, 160mm), named: false) }
    v(1fr)
  }
  foot
})

#let checklist(listed) = {
  let room = width / 2 - 38mm
  let entry(item) = grid(
    columns: (3.5mm, 22mm, room),
    column-gutter: 3mm,
    align: horizon,
    square(size: 3.5mm, stroke: 0.5pt + quiet),
    block(fill: paper, width: 22mm, height: 22mm, inset: 1mm, breakable: false, picture(item)),
    wrapped(item.label, room),
  )
  heading(text(size: 26pt, listed.title))
  for group in listed.groups {
    block(above: 9mm, below: 3.5mm, sticky: true, kicker(group.title))
    grid(columns: (1fr, 1fr), gutter: 3mm, ..group.items.map(entry))
  }
}

#if "look" in content {
  set page(height: auto)
  look-page(content.look)
} else {
  let book = content.book
  set document(title: book.title, author: if book.stylist == "" { () } else { book.stylist })
  set page(footer: context align(right, text(size: 8pt, fill: quiet, counter(page).display())))
  cover(book)
  for (index, look) in book.looks.enumerate() {
    pagebreak(weak: true)
    look-page(look, number: index + 1)
  }
  for listed in book.lists {
    pagebreak(weak: true)
    checklist(listed)
  }
}
