"""What a column's name says. A name points at a column; wherever they can, its values decide."""

import re
from functools import lru_cache

from parity.load.table import tidy


def _any_word(words: str, unspaced: str = "") -> re.Pattern[str]:
    """`unspaced` are found inside a word too, as German compounds and Chinese need."""
    return re.compile(rf"\b({words})\b" + (f"|{unspaced}" if unspaced else ""))


_PERSON = (
    "patient|pat|pt|subject|subj|usubj|participant|person|individual|case|customer|cust|client"
    "|borrower|obligor|applicant|account|member|user|student|household|family|animal|donor|child"
    "|speaker|cluster|respondent|patienten|proband|fall|kunden?|paciente|paziente|sujet|sujeto"
    "|cliente|пациент|患者|病人|受试者|病例|客户|用户|환자"
)
_ID = "id|uid|uuid|guid|identifier|编号"
_NUMBER = f"{_ID}|no|nr|nbr|num|number|nummer|numero|code|key|name|index|idx|ref|号|番号"
SUBJECT = re.compile(
    rf"^(({_PERSON}) ?({_NUMBER})?|.* ({_PERSON}) ?({_ID})|({_NUMBER}) ?({_PERSON})|{_ID}"
    r"|[ps]id|ptid|eid|mrn|nhs (no|number)|row ?(index|id)|住院号|病案号)$"
)
ID = _any_word(_ID, "编号")
CATEGORY = _any_word(
    "(site|cent(er|re)|hospital|clinic|ward|lab|region|country|state|county|city|zip|postal|sex"
    "|gender|race|class|label|category|type|status|group|arm|grade|segment|product|branch|store"
    "|device|scanner|model|version|fold|split|resample|batch|run|age|year|month|week|day|period"
    "|quarter|date|hour|time|visit|icd|diagnosis) ?(id|code)?",
    "klinik|zentrum|krankenhaus|中心|医院|地区|类别",
)
READER = _any_word(
    "(reader|rater|observer|annotator|grader|radiologist|pathologist|assessor|examiner|reviewer"
    "|interpreter|judge|doctor|physician|clinician|lecteur|lector|leser|befunder|arzt) ?(id|no)?",
    "阅片|医生|医师|读者|読影",
)
OCCASION = _any_word("time ?point|wave|session|cycle|round|dose|view|slice|lead|tooth|lesion")
VARIANT = _any_word(
    "model|algorithm|learner|config|tuning|epoch|checkpoint|mtry|lambda|alpha|cp|sigma|cost|decay"
    "|penalty|depth|trees|nrounds|neighbors|k|c",
    "modell|模型",
)
SPLIT = _any_word(
    "split|set|subset|dataset|partition|sample|phase|usage|cohort|role|train|test|holdout",
    "数据集",
)
SURE_SPLIT = _any_word("split|set|subset|partition", "数据集")
WEIGHT = _any_word("weights?|wts?|wgts?|wght|w|poids|peso|вес", "gewicht|[a-z]wt$|^wt[a-z]|重み")
SAMPLING_WEIGHT = re.compile(
    r"\b(sample|sampling|samp|survey|svy|design|case|row|obs|instance|person|final|analysis|freq"
    r"|frequency|probability|selection|population|pop|ip|ipw|iptw|ipc|[pfs])"
    r" ?(weights?|wts?|wgts?)\b"
    r"|\b(ipw|iptw|ipcw|inv(erse)? prob[a-z]*|fnlwgt|perwt|ponderation|pondération)\b"
    r"|ponderador|expansion factor|^freq$|gewichtung|stichprobengewicht|hochrechnung|权重|權重|频数"
)
BODY = _any_word("height|ht|bmi|length|kg|lbs?|g|grams?|birth|body|loss|gain|bwt|lwt", "körper")
COUNT = _any_word("n|counts?|cnt|freq|frequency|cases|total|anzahl|effectif", "例数|人数|频数")
FOLLOW_UP = _any_word(
    "fu|fup|tte|stime|time to|(days|months|years) to|(os|dfs|pfs|rfs|efs) (time|days|months|years)",
    "follow|futime|surv(ival)? ?(time|days|months|years)|event ?time|time ?(at risk|on book)"
    "|nachbeobacht|beobachtungs|überlebens|suivi|seguimiento|随访|生存时间|生存期",
)
DURATION = _any_word(
    "t|time|days|months|years|weeks|duration|tenure|zeit|tage|monate|jahre", "时间|[a-z]time$"
)
BARE_TIME = re.compile("^(t|time|days|months|years|zeit|tage|monate|jahre|temps|tiempo|时间)$")
BEFORE_THE_STUDY = _any_word("age|since|employed|employment|job|address|residence|education|ms")
EVENT = _any_word(
    "event|status|death|dead|died|fustat|cens|censor|censored|relapse|recurrence|progression"
    "|delta|ereignis|tod",
    "事件|死亡|复发|[a-z]stat$",
)
CONFIDENCE = _any_word("conf|confidence|certainty|max|top", "konfidenz|置信")
LOGIT = _any_word("logits?|log ?odds|margin|decision|linear predictor|lp")
TELLING = (SUBJECT, SAMPLING_WEIGHT, SPLIT, FOLLOW_UP, READER, WEIGHT, ID, DURATION, COUNT)


def says(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search(words(name)))


@lru_cache(maxsize=1024)
def words(name: str) -> str:
    """patientID, Patient.Id and patient_id are all 'patient id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
