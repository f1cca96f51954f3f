from notes_connector.core.messages import Role
from notes_connector.core.rights import rights_of


def view(opened, role=Role.TRUSTED):
    return opened.view(rights_of(role, {}))


def names(opened, role=Role.TRUSTED):
    return [person.name for person in view(opened, role).people()]
