"""The languages that keybeam reads."""

from keybeam.engine.languages.english import ENGLISH
from keybeam.engine.languages.language import Language, Phrase, Role
from keybeam.engine.languages.swedish import SWEDISH

LANGUAGES = {language.code: language for language in (ENGLISH, SWEDISH)}

__all__ = ["LANGUAGES", "Language", "Phrase", "Role"]
