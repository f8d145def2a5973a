"""What a browser asks for by itself."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

_ICONS = (("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable"))
_PINE, _PAPER = "#123a33", "#f4f1e9"


@require_safe
@never_cache
def signed_in_as(request: HttpRequest) -> HttpResponse:
    """A page asks before it sends a form, since it cannot keep the text once it has been left."""
    return JsonResponse({"person": str(request.user.pk or "")})


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """It names no shop or person. The page that links to it says which language its reader has."""
    asked = request.GET.get("language")
    with translation.override(asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE):
        app = {
            "id": "/",
            "name": "Tillguard",
            "description": _("Every refund checked, paid once, and on the record."),
            "lang": translation.get_language(),
            "dir": "rtl" if translation.get_language_bidi() else "ltr",
            "start_url": "/",
            "scope": "/",
            "display": "standalone",
            "theme_color": _PINE,
            "background_color": _PAPER,
            "icons": [
                {"src": static(f"app/{name}.png"), "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
                for name, side, purpose in _ICONS
            ],
        }
    return JsonResponse(app, content_type="application/manifest+json")
