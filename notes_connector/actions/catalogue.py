"""Which function reads, completes and carries out each action. A module is loaded only when it is asked for."""

from notes_connector.actions import action_plans
from notes_connector.actions.request import Request
from notes_connector.core.messages import Reply
from notes_connector.core.plans import ActionPlan


def read(kind: str, request: Request) -> ActionPlan:
    """The plan that a request's words make, which may still hold names and titles."""
    if kind.startswith("mail"):
        from notes_connector.actions.mail import letters, mail_search
        from notes_connector.actions.mail.account import mail_account

        mail_account(request.workspace.settings.mail, request.workspace.secrets)  # say so before asking anything
        return letters.read(request) if kind == "mail_write" else mail_search.read(request)
    if kind.startswith("reminder"):
        from notes_connector.actions.reminders import reminder_requests as reminders

        return {
            "reminder_add": reminders.read_add,
            "reminder_list": reminders.read_list,
            "reminder_move": reminders.read_move,
            "reminder_cancel": reminders.read_cancel,
        }[kind](request)
    from notes_connector.actions.calendar import agenda
    from notes_connector.actions.calendar import event_requests as events

    return {
        "agenda": agenda.read,
        "event_add": events.read_add,
        "event_move": events.read_move,
        "event_cancel": events.read_cancel,
        "event_invite": events.read_invite,
    }[kind](request)


def complete(plan: ActionPlan, request: Request) -> ActionPlan:
    if isinstance(plan, action_plans.Letter):
        from notes_connector.actions.mail import drafts

        return drafts.complete(plan, request)
    if isinstance(plan, action_plans.CalendarChange):
        from notes_connector.actions.calendar import event_changes, event_lookup

        if isinstance(plan, action_plans.EventAddPlan):
            return event_changes.complete_add(plan, request)
        if isinstance(plan, action_plans.EventChange):
            return event_lookup.complete(plan, request)
    return plan


def carry_out(plan: ActionPlan, request: Request) -> Reply | action_plans.Edit:
    if isinstance(plan, action_plans.Letter | action_plans.MailSearchPlan):
        from notes_connector.actions.mail import drafts, mail_search

        return (
            drafts.carry_out(plan, request)
            if isinstance(plan, action_plans.Letter)
            else mail_search.carry_out(plan, request)
        )
    if isinstance(plan, action_plans.AgendaPlan | action_plans.EventAddPlan | action_plans.EventChange):
        from notes_connector.actions.calendar import agenda, event_changes

        if isinstance(plan, action_plans.AgendaPlan):
            return agenda.carry_out(plan, request)
        return (
            event_changes.add(plan, request)
            if isinstance(plan, action_plans.EventAddPlan)
            else event_changes.change(plan, request)
        )
    from notes_connector.actions.reminders import reminder_edits

    match plan:
        case action_plans.ReminderAddPlan():
            return reminder_edits.add(plan, request)
        case action_plans.ReminderListPlan():
            return reminder_edits.read_back(plan, request)
        case action_plans.ReminderMovePlan():
            return reminder_edits.move(plan, request)
        case action_plans.ReminderCancelPlan():
            return reminder_edits.cancel(plan, request)
    raise NotImplementedError(plan.type)
