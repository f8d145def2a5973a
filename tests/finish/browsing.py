"""A browser in front of the in-process server."""

from contextlib import contextmanager

from tests.e2e.browser import PATIENCE, PHONE


def session_of(client):
    return client.cookies["sessionid"].value


def become(page, url, session, language="en"):
    """With no session, a stranger."""
    cookies = {"django_language": language} | ({"sessionid": session} if session else {})
    page.context.clear_cookies()
    page.context.add_cookies([{"name": name, "value": value, "url": url} for name, value in cookies.items()])


@contextmanager
def tab(browser, url, session=None, **options):
    """It fails the test on any script error."""
    errors = []
    context = browser.new_context(**{"base_url": url, "viewport": PHONE, **options})
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda failure: errors.append(failure.error))
    page = context.new_page()
    become(page, url, session)
    yield page
    context.close()
    assert not errors
