"""Signing in, and a shop's people and their tokens."""

from allauth.account import views as allauth
from allauth.mfa.base import views as allauth_mfa
from django.contrib.auth.views import LogoutView
from django.urls import path

from config.routes.base import Routes
from merchants.views import links, menu, people, security, tokens

ROUTES = Routes(
    outside=[
        path("sign-in", allauth.login, name="account_login"),
        path("sign-in/code", allauth_mfa.authenticate, name="mfa_authenticate"),
        path("sign-in/inactive", allauth.account_inactive, name="account_inactive"),
        path("sign-in/again", security.prove, name="account_reauthenticate"),
        path("sign-in/forgot", links.forgot_password, name="forgot_password"),
        path("sign-out", LogoutView.as_view(next_page="account_login"), name="account_logout"),
        path("join/<slug:secret>", links.join, name="join"),
        path("reset/<slug:secret>", links.reset_password, name="reset_password"),
        path("security", security.security, name="security"),
        path("security/password", security.password, name="change_password"),
        path("security/second-factor", security.set_up_second_factor, name="second_factor"),
        path("security/second-factor/off", security.turn_off_second_factor, name="second_factor_off"),
        path("security/recovery-codes", security.renew_recovery_codes, name="recovery_codes"),
        path("security/sign-out-elsewhere", security.sign_out_elsewhere, name="sign_out_elsewhere"),
    ],
    in_a_shop=[
        path("manage", menu.settings_menu, name="settings_menu"),
        path("people", people.people, name="people"),
        path("people/safeguards", people.safeguards, name="safeguards"),
        path("people/invitations/<int:invitation_id>/revoke", people.revoke_invitation, name="revoke_invitation"),
        path("people/<int:member_id>", people.person, name="person"),
        path("people/<int:member_id>/reset-link", people.reset_link, name="reset_link"),
        path("people/<int:member_id>/remove", people.remove, name="remove_person"),
        path("leave", people.leave, name="leave"),
        path("tokens", tokens.tokens, name="tokens"),
        path("tokens/<int:token_id>/powers", tokens.powers, name="token_powers"),
        path("tokens/<int:token_id>/revoke", tokens.revoke, name="revoke_token"),
    ],
)
