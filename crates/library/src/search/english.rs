//! What a question has that its answer may not: filler words, and other forms of its verbs.

/// A query that opens with one of these is a question, with or without its mark.
const OPENERS: &str = "what when where which who whom whose why how did does do is are was were \
    has have had can could should would will";

/// English, and the few words by which Chinese and Japanese ask.
const FILLER: &str = "a about after again all also am an and any anything aren as at be because \
    been before being both but by didn doesn doing don during each ever for from hadn hasn haven \
    having he her here hers herself him himself his i if in into isn it its itself just many may \
    me might much must my myself no nor not of off on onto or other our ours out over shall she \
    so some someone something such than that the their theirs them themselves then there these \
    they this those through to too up us very wasn we weren while with wouldn you your yours \
    kind kinds type types sort mention mentioned say said says tell told \
    什么 时候 怎么 为什 哪里 哪个 我们 多少 如何 是否 いつ どこ なぜ です ます すか した まし";

/// The stemmer does not know that "when did we buy it" is answered by "we bought it".
const IRREGULAR: &str = "become became,begin began begun,bend bent,bite bitten,blow blew blown,\
    break broke broken,bring brought,build built,burn burnt,buy bought,catch caught,\
    choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,dream dreamt,\
    drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,\
    fight fought,find found,flee fled,fly flew flown,forget forgot forgotten,\
    forgive forgave forgiven,freeze froze frozen,get got gotten,give gave given,\
    go goes going went gone,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,\
    keep kept,know knew known,lay laid,lead led,learn learnt,leave left,lend lent,lose lost,\
    make made,mean meant,meet met,overcome overcame,pay paid,rebuild rebuilt,\
    rewrite rewrote rewritten,ride rode ridden,ring rang rung,rise rose risen,run ran,\
    see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown,\
    shrink shrank shrunk,sing sang sung,sink sank sunk,sit sat,sleep slept,speak spoke spoken,\
    spend spent,stand stood,steal stole stolen,stick stuck,strike struck,swim swam swum,\
    take took taken,teach taught,tear tore torn,think thought,throw threw thrown,\
    understand understood,wake woke woken,wear wore worn,win won,withdraw withdrew withdrawn,\
    write wrote written,child children,person people,man men,woman women,foot feet,tooth teeth,\
    mouse mice";

pub(super) fn opens_question(word: &str) -> bool {
    has(OPENERS, word)
}

pub(super) fn is_filler(word: &str) -> bool {
    has(OPENERS, word) || has(FILLER, word)
}

/// What an apostrophe leaves behind it, as in "Ada's" and "we've".
pub(super) fn is_ending(word: &str) -> bool {
    has("s t d m re ve ll", word)
}

/// Its other forms, where the stemmer would not find them.
pub(super) fn other_forms(word: &str) -> Vec<&'static str> {
    let forms = IRREGULAR.split(',').find(|forms| has(forms, word)).unwrap_or_default();
    forms.split_whitespace().filter(|form| *form != word).collect()
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
