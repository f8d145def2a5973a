from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {
    "member.added": _("{name} joined the shop. Role: {role}."),
    "member.role_changed": _("{who} changed the role of {name}. New role: {role}."),
    "member.removed": _("{who} removed {name} from the shop."),
    "member.left": _("{name} left the shop."),
    "invitation.created": _("{who} invited {email} by mail. Role: {role}."),
    "invitation.created.link": _("{who} made a link that invites {email}. Role: {role}."),
    "invitation.revoked": _("The invitation to {email} was withdrawn."),
    "invitation.accepted": _("{who} accepted the invitation to {email}."),
    "person.signed_in": _("{name} signed in."),
    "person.sign_in_failed": _("Someone gave a wrong password for {name}. More within the hour are not logged."),
    "person.sign_in_failed.second_factor": _(
        "Someone gave the right password for {name}, but a wrong code. More within the hour are not logged."
    ),
    "person.sign_in_failed.asked_again": _(
        "Someone signed in as {name} failed to confirm that it was they. More within the hour are not logged."
    ),
    "person.signed_out_elsewhere": _("{name} signed out of their other devices."),
    "person.renamed": _("{before} changed their name to {name}."),
    "person.address_changed": _("The host changed the address of {name} to {email}."),
    "person.address_lost": _(
        "{name} lost their address to someone who showed that it is theirs. The host can give them another."
    ),
    "person.password_changed": _("{name} changed their password."),
    "person.reset_link_made": _("{who} made a link that sets the password of {name}."),
    "person.reset_link_made.host": _("The host made a link that sets the password of {name}."),
    "person.password_reset": _("The password of {name} was set with a link that was mailed to them."),
    "person.password_reset.owner": _("The password of {name} was set with a link that an owner made."),
    "person.password_reset.host": _("The password of {name} was set with a link that the host made."),
    "person.second_factor_on": _("{name} set up a second factor."),
    "person.second_factor_off": _("{name} turned off their second factor."),
    "person.second_factor_cleared": _("The host removed the second factor of {name}."),
    "person.recovery_codes_renewed": _("{name} made new recovery codes."),
    "shop.second_factor_required": _("{who} made a second factor a must for approvers."),
    "shop.second_factor_optional": _("{who} made a second factor optional for approvers."),
    "shop.large_amount_set": _("{who} set a large approval to start at {amount}."),
    "token.created": _("An API token was made for {name}."),
    "token.empowered": _("{name} gave an API token all their powers for a time."),
    "token.limited": _("{name} limited an API token to reading and asking."),
    "token.revoked": _("An API token of {name} was revoked."),
    "request.refused.limited_token": _("A request from {who} was refused, because the token can only read and ask."),
    "request.refused.second_factor_required": _(
        "A request from {who} was refused, because they have no second factor."
    ),
}
