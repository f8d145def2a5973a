from approvals.selectors import needing_attention


def state(cast, action):
    return cast.clerk.sees(action)["state"]


def attention(cast):
    with cast.scope():
        return [str(action.pk) for action in needing_attention()]
