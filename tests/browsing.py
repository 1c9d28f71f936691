"""A stylist at the page."""

from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from fashion_demo.photos import load_photo
from tests.running import photo

expect.set_options(timeout=30_000)

NASTY = "<img src=x onerror=fail()> ${fail()} {{7*7}} $x^$ ../=1+1"


def flat_lay(path, *names):
    """Saves a photo of starter items side by side, and returns its path."""
    laid = Image.new("RGB", (330 * len(names), 520), "white")
    for number, name in enumerate(names):
        image = load_photo(photo(name)).image
        image.thumbnail((310, 480))
        laid.paste(image, (10 + 330 * number, (520 - image.height) // 2))
    laid.save(path, quality=92)
    return path


@contextmanager
def visiting(browser, server, **device):
    """A new guest, whose visit must raise no error and reach no other host."""
    yield (browsing := Browsing(browser, server, **device))
    browsing.page.context.close()
    assert browsing.errors == []
    assert [url for url in browsing.requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert server.hosts_contacted() == []


class Browsing:
    def __init__(self, browser, server, login=None, **device):
        self.page = browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **device}).new_page()
        self.page.set_default_timeout(30_000)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("response", lambda response: response.status >= 500 and self.errors.append(response.url))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(server.url)
        if login:
            self.sign_in(*login)
        self.settle()

    def sign_in(self, name, password):
        self.page.get_by_label("username").fill(name)
        self.page.get_by_label("password").fill(password)
        self.page.get_by_role("button", name="Login").click()
        self.page.wait_for_selector("[data-score]")

    def __call__(self, selector):
        return self.page.locator(f"{selector} >> visible=true")

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 60)))")
        self.page.wait_for_selector("#fashion[aria-busy=false]")

    def click(self, name, role="button", **options):
        self.page.get_by_role(role, name=name, **options).first.click()
        self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true")

    def type(self, label, text, number=0):
        """And leave the box, which saves it."""
        self.field(label).nth(number).fill(text)
        self.field(label).nth(number).blur()
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def lay(self, *names):
        self.click("Clear")
        for name in names:
            self.press(f"[data-piece='catalog:{name}']")

    def numbers(self, selector):
        return [int(text.replace("−", "-")) for text in self(selector).all_inner_texts()]

    def in_view(self, selector):
        box, screen = self(selector).first.bounding_box(), self.page.viewport_size
        return box["y"] >= -1 and box["y"] + box["height"] <= screen["height"] + 1

    def tab(self, name):
        self.click(name, "tab")

    def press(self, selector, number=0):
        self(selector).nth(number).click()
        self.settle()

    def upload(self, *paths):
        self("[data-upload]").locator("input[multiple]").set_input_files(paths)
        expect(self(".report p")).to_contain_text("added.", timeout=180_000)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as waiting:
            self.click(name)
        return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()

    def use_tool(self, tool, number=0):
        self("[data-laid]").nth(number).hover()
        self("[data-laid]").nth(number).get_by_title(tool, exact=True).click()
        self.settle()

    def blank_out(self, ref):
        self.press(f"[data-laid='{ref}'] .piece")
        self.click("Blank out", exact=True)

    @property
    def score(self):
        return int(self("[data-score]").inner_text())

    @property
    def board(self):
        return set(self("[data-laid]").evaluate_all("pieces => pieces.map(piece => piece.dataset.laid)"))
