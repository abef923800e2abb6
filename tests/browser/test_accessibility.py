"""Every page that the harness lists, in both colour schemes and at a laptop's width and half of it."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.harness.scene import Scene

# A window 1024 px wide lays out as 512 px at 200% zoom.
VIEWS = {"light": {"width": 1024, "height": 768}, "dark": {"width": 512, "height": 384}}
SERIOUS = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} at ${nodes[0].target}`)"""
# Only these depend on colour or width.
RULES_OF_APPEARANCE = {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}


def faults_of(page):
    page.evaluate(AXE_SCRIPT)
    faults = []
    for scheme, size in VIEWS.items():
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        found = page.evaluate(SERIOUS, RULES_OF_APPEARANCE if scheme == "dark" else {})
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("the page scrolls sideways")
        faults += [f"{page.url} ({scheme}, {size['width']} px): {fault}" for fault in found]
    return faults


def test_no_page_has_a_serious_violation_or_scrolls_sideways(visit):
    scene = Scene()
    # The set-up link is among the routes, and there is none once an administrator exists.
    routes = scene.routes()
    people = {**scene.people(), "administrator": scene.administrator(), "anonymous": None}
    pages = {role: visit(user, "/healthz") for role, user in people.items()}
    faults, checked = [], 0
    for route in routes:
        address, roles = route.url(scene), route.roles.split() or ["administrator"]
        if route.method != "get" or address.startswith("/api/"):
            continue
        page = pages["anonymous" if "anonymous" in roles else roles[0]]
        # Downloads, and fragments that other pages fetch, are not pages.
        reply = page.request.get(address)
        download = reply.headers.get("content-disposition", "").startswith("attachment")
        if not download and reply.body().lstrip().lower().startswith(b"<!doctype html>"):
            page.goto(address)
            faults += faults_of(page)
            checked += 1
    assert checked > 40
    assert faults == []


def test_nor_has_the_desk_with_its_panels_open(visit):
    scene = Scene()
    page = visit(scene.ann, scene.url("read/"))
    faults = []
    for keys in (["2", "g", "Enter"], ["x"], ["Escape", "m"]):
        for key in keys:
            page.keyboard.press(key)
        faults += faults_of(page)
    assert faults == []
