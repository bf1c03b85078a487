"""What a test may need to know of a page that moves."""

AT_REST = """() => new Promise(resolve => {
    let quiet = 0;
    const look = setInterval(() => {
        const busy = !document.querySelector("[data-test-script-state=notRunning]")
            || document.querySelector("[data-stale=true], [data-testid=stSkeleton]");
        quiet = busy ? 0 : quiet + 1;
        if (quiet > 5) resolve(clearInterval(look) ?? true);
    }, 50);
})"""


def settle(page):
    """Waits until the server has drawn everything, and nothing plays."""
    page.wait_for_function(AT_REST)


def lit_part(page):
    return page.locator(".picture [aria-current]")
