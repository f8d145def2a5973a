"""Nobody here can read a photo, so a file goes with the request or the conversation that it came with."""

from pathlib import PurePath

from agent.models import Turn
from approvals.models import Action, Attachment, Upload
from config.erasure.plans import Part, Plan


def plan_files(plan: Plan) -> None:
    """One that something else still uses, such as the shop's return policy, stays for that."""
    mentions, wanted, gone, needed = plan.customer.mentions, set(plan.file_digests), set(), set()
    for pk, action, name, digest in Attachment.objects.values_list("pk", "action", "name", "upload__sha256"):
        if str(action) in plan.own_actions or (mentions.are_in(name) and str(action) not in plan.held_ids):
            gone.add(pk)
            wanted.add(digest)
            plan.touched[Part.FILES].add(digest)
        else:
            needed.add(digest)
    for action, files in Action.objects.filter(arguments__has_key="files").values_list("pk", "arguments__files"):
        if str(action) not in plan.own_actions:
            needed |= {file["sha256"] for file in files}
    for files in Turn.objects.exclude(conversation__in=plan.conversations).values_list("files", flat=True):
        needed |= {file["sha256"] for file in files}

    unused = set()
    for upload in Upload.objects.defer("content"):
        names_them = mentions.are_in(upload.name)
        if (names_them or upload.sha256 in wanted) and upload.sha256 not in needed:
            unused.add(upload.sha256)
        elif names_them:
            plan.change(upload, under=(Part.FILES, upload.sha256), name=f"file{PurePath(upload.name).suffix}")
    plan.touched[Part.FILES] |= unused
    plan.deleted += [Attachment.objects.filter(pk__in=gone), Upload.objects.filter(sha256__in=unused)]
