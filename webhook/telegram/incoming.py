"""One Telegram update, reduced to what must be stored before it is confirmed."""

import re
from datetime import timedelta

from pydantic import AwareDatetime
from telegram import (
    Audio,
    Chat,
    Document,
    Message,
    MessageEntity,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
    PhotoSize,
    Update,
    Video,
    VideoNote,
    Voice,
)

from notes_connector.core.messages import Attachment, Record

LONGEST_VOICE_SECONDS = 300
TOO_LONG = "That voice note is over 5 minutes long, so it wasn't saved. Send it in shorter parts."
UNSUPPORTED = "I can't save that kind of message. Send text, a voice note, a photo, a video, a PDF or a link."

Media = Voice | Audio | VideoNote | PhotoSize | Video | Document

_KEPT_TYPES = {
    "application/pdf": "pdf",
    "image/jpeg": "jpg",
    "image/png": "png",
    "image/webp": "webp",
    "video/mp4": "mp4",
    "video/quicktime": "mov",
    "video/webm": "webm",
    "video/x-matroska": "mkv",
    "audio/wav": "wav",
    "audio/x-wav": "wav",
}


class Incoming(Record):
    account: int  # in a private chat, the chat's id as well
    key: str  # names the message, or the edit or tap, among all of this bot's
    sent_at: AwareDatetime
    text: str = ""
    edits: str | None = None  # the key of the message that this is a new version of
    button: str | None = None  # the data of the button that was tapped
    forwarded_from: str | None = None
    voice: Attachment | None = None
    is_sound_file: bool = False  # `voice` came as a named file, so it is worth keeping even with no words in it
    attachment: Attachment | None = None
    answer: str | None = None  # set when the whole reply is known already, as for a refusal


def account_of(update: Update) -> int | None:
    """Who sent it, if it came in a private chat. In a group, others would read the answers."""
    chat, user = update.effective_chat, update.effective_user
    return user.id if chat and user and chat.type == Chat.PRIVATE and chat.id == user.id else None


def words_of(message: Message) -> str:
    """The text or caption, with the address behind any linked words."""
    entities = (*message.entities, *message.caption_entities)
    hidden = [entity.url for entity in entities if entity.type == MessageEntity.TEXT_LINK and entity.url]
    return " ".join([message.text or message.caption or "", *hidden]).strip()


def author_of(message: Message) -> str | None:
    """Whose words a forwarded message holds."""
    match message.forward_origin:
        case None:
            return None
        case MessageOriginUser(sender_user=user):
            return user.full_name
        case MessageOriginHiddenUser(sender_user_name=name):
            return name
        case MessageOriginChannel(chat=chat) | MessageOriginChat(sender_chat=chat) if chat.effective_name:
            return chat.effective_name
    return "someone"


def speech_in(message: Message) -> Voice | Audio | VideoNote | None:
    return message.voice or message.video_note or message.audio


def is_too_long(speech: Voice | Audio | VideoNote) -> bool:
    duration = speech.duration
    return (duration.total_seconds() if isinstance(duration, timedelta) else duration) > LONGEST_VOICE_SECONDS


def file_in(message: Message) -> tuple[Media, str] | None:
    """A photo, video or document that belongs among the vault's attachments, and a name for it."""
    moment = f"{message.date.astimezone():%Y-%m-%d %H.%M.%S}"
    if message.photo:
        return max(message.photo, key=lambda size: size.width * size.height), f"Photo {moment}.jpg"
    if video := message.video:
        return video, f"{stem_of(video) or f'Video {moment}'}.{_KEPT_TYPES.get(video.mime_type or '', 'mp4')}"
    if message.document and (suffix := _KEPT_TYPES.get(message.document.mime_type or "")):
        return message.document, f"{stem_of(message.document) or f'Document {moment}'}.{suffix}"
    return None


def stem_of(file: Audio | Video | Document) -> str:
    return re.sub(r"[^\w -]+", " ", (file.file_name or "").rpartition(".")[0]).strip()[:80]
