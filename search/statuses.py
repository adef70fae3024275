"""What an act's status, as ЦБД words it in either language, says about its force."""

from functools import lru_cache

from search.analysis import normalise

_IN_FORCE = ("Действует", "Действующий", "Күчүндө", "Колдонууда")
_NOT_IN_FORCE = (
    *("Утратил силу", "Утратила силу", "Утратило силу", "Күчүн жоготту", "Күчүн жоготкон"),
    *("Не вступил в силу", "Күчүнө кире элек", "Күчүнө кирген жок"),
    *("Отменено", "Отменен", "Жокко чыгарылды", "Жокко чыгарылган"),
    *("Прекратило действие", "Колдонулушу токтотулду", "Колдонулушу токтотулган"),
    *("Действие приостановлено", "Колдонулушу токтотула турган"),
    *("Не действует", "Күчүндө эмес", "Колдонулбайт"),
)
_FORCE = {normalise(status): status in _IN_FORCE for status in _IN_FORCE + _NOT_IN_FORCE}


@lru_cache(maxsize=100)
def in_force(status: str) -> bool | None:
    """None when the status is missing or is not one that we know."""
    return _FORCE.get(normalise(status))
