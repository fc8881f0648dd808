"""What holds for every screen."""

import pytest

from tests.web.pictures import change_setting
from tests.web.tour import every_screen
from tests.web.visitor import accessibility_faults

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


@pytest.mark.timeout(600)
def test_every_screen_passes_axe_and_fits_a_phone_in_every_language(visit):
    visitor, faults = visit(), {}
    page = visitor.page
    for screen in every_screen(visitor):
        faults[screen, "light"] = accessibility_faults(page)
        page.emulate_media(color_scheme="dark")
        faults[screen, "dark"] = accessibility_faults(page, "color-contrast")
        page.emulate_media(color_scheme="light")
        for language in "hu", "it", "en":
            change_setting(page, "language", language)
            faults[screen, language] = not visitor.fits_the_window() and "too wide"
    assert {where: fault for where, fault in faults.items() if fault} == {}
