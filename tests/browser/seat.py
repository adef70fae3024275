"""A person at a browser who uses only the keyboard, with a Russian layout."""

from playwright.sync_api import expect

from tests.team import PASSWORD

RUSSIAN = dict(zip("QWERTYUIOPASDFGHJKLZXCVBNM", "йцукенгшщзфывапролдячсмить", strict=True))
SHIFT = 8

expect.set_options(timeout=30_000)


def watch(page):
    """A list that gathers the page's script errors, and its violations of the content security policy."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda line: errors.append(line.text) if "Content Security Policy" in line.text else None
    )
    return errors


class Seat:
    def __init__(self, context):
        self.context, self.page = context, context.new_page()
        self.errors = watch(self.page)
        self._devtools = context.new_cdp_session(self.page)

    def log_in(self, username):
        if "/accounts/login/" not in self.page.url:
            self.page.goto("/accounts/login/")
        self.type("[name=username]", username)
        self.type("[name=password]", PASSWORD)
        return self.enter()

    def key(self, *names, repeat=False):
        """Press physical keys, named by their Latin caps. The page gets their Russian letters."""
        for name in names:
            if name in RUSSIAN:
                event = {"code": f"Key{name}", "key": RUSSIAN[name], "windowsVirtualKeyCode": ord(name)}
            elif name == "?":
                event = {"code": "Digit7", "key": "?", "modifiers": SHIFT, "windowsVirtualKeyCode": ord("7")}
            elif name.isdigit():
                event = {"code": f"Digit{name}", "key": name, "windowsVirtualKeyCode": ord(name)}
            else:
                self.page.keyboard.press(name)
                continue
            down = {"type": "keyDown", "text": event["key"], "autoRepeat": repeat}
            self._devtools.send("Input.dispatchKeyEvent", event | down)
            self._devtools.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})
        return self

    def tab_to(self, selector):
        target = self.page.locator(selector).first
        expect(target).to_be_visible()
        for _ in range(200):
            if target.evaluate("element => element === document.activeElement"):
                return self
            self.page.keyboard.press("Tab")
        raise AssertionError(f"The Tab key never reaches {selector}")

    def type(self, selector, text):
        self.tab_to(selector)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.insert_text(text)
        return self

    def tick(self, selector):
        return self.tab_to(selector).key("Space")

    def enter(self, selector=None):
        """Press Enter where that opens another page."""
        if selector:
            self.tab_to(selector)
        with self.page.expect_navigation():
            self.key("Enter")
        return self

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        return self

    @property
    def candidate(self):
        """The code of the candidate on screen, once there is one."""
        return self.page.locator("[data-candidate]").get_attribute("data-candidate")

    def judge_all(self, key_for):
        """Press a key on each candidate that the workbench offers. Returns their codes."""
        codes = []
        while True:
            expect(self.page.locator("[data-candidate], .notice .primary")).to_be_visible()
            if not self.page.locator("[data-candidate]").count():
                return codes
            codes.append(self.candidate)
            self.key(key_for(codes[-1]))

    def saved(self):
        expect(self.page.locator("#saving")).to_have_class("saved")
        return self
