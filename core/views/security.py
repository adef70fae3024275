"""A person's own ways of logging in. Each change asks for the password, which an open tab does not know."""

from base64 import b64encode

from allauth.mfa.adapter import get_adapter
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY, clear_totp_secret
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from core.login import identities, totp
from core.login.forms import FirstCodeForm, PasswordForm
from core.submissions import Request, posted
from core.views.login import leave_for_provider, provider_name, show


@never_cache
@sensitive_post_parameters()
def security(request: Request) -> HttpResponse:
    person = request.user
    form = PasswordForm(posted(request), user=person)
    if form.is_valid():
        match request.POST.get("change"):
            case "totp-on":
                return _scan(request, FirstCodeForm(user=person))
            case "totp-off":
                totp.switch_off(person, person)
            case "link":
                return leave_for_provider(request, "connect")
            case "unlink":
                identities.unlink(person)
        return redirect("security")
    state = {"codes_left": totp.codes_left(person), "linked": identities.is_linked(person)}
    return show(request, "core/security.html", form, provider=provider_name(), **state)


@never_cache
@require_POST
def confirm_totp(request: Request) -> HttpResponse:
    if SECRET_SESSION_KEY not in request.session:  # Only the password puts it there.
        return redirect("security")
    form = FirstCodeForm(request.POST, user=request.user)
    if not form.is_valid():
        return _scan(request, form)
    codes = totp.switch_on(request.user, form.secret)
    clear_totp_secret(request)
    return render(request, "core/recovery_codes.html", {"codes": codes})


def _scan(request: Request, form: FirstCodeForm) -> HttpResponse:
    svg = get_adapter().build_totp_svg(get_adapter().build_totp_url(request.user, form.secret))
    return show(request, "core/totp.html", form, qr=b64encode(svg.encode()).decode())
