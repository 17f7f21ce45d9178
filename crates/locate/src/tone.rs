//! Whether a message's words bring good news or bad, in English, German, French and Spanish.

/// These look like bad news, and are none. A `*` stands for any ending.
const HARMLESS: &str = "no error*|0 error*|errors 0|without error*|without any error*|0 failed|failed 0|\
    0 failure*|no failure*|0 invalid|cannot be undone|can't be undone|cannot be reversed|not be undone|\
    not required|no longer required|no action is required|can't wait|if you cannot|if you can't|\
    keine fehler|ohne fehler|aucune erreur|sans erreur*|sin error*";
const BAD: &str = "error|errors|failed|failure|invalid|incorrect|wrong|denied|forbidden|refused|rejected|\
    declined|unauthori*|unable|cannot|can't|can not|could not|couldn't|did not match|didn't match|\
    do not match|don't match|does not match|doesn't match|not allowed|not permitted|not valid|not a valid|\
    not saved|not be saved|not been|wasn't|was not|were not|not accepted|not authori*|not available|\
    not possible|not enough|not recogni*|not supported|unsupported|unsuccessful|unavailable|insufficient|\
    is taken|been taken|name taken|already|duplicate|\
    is in use|is required|are required|must be|must not|must have|must contain|\
    too long|too short|too large|too big|too many|exceed*|out of stock|sold out|has expired|try again|\
    please correct|please fix|please enter|enter a valid|no permission|not have permission|\
    don't have permission|a problem|sorry|oops|\
    fehler*|fehlgeschlagen|ungültig*|falsch*|bereits|erforderlich|konnte nicht|nicht erlaubt|nicht gespeichert|\
    erreur*|échec|échoué|invalide*|incorrecte|déjà|obligatoire|impossible|refusé*|n'a pas|\
    errores|inválid*|incorrect*|no válid*|ya existe|ya está|obligatorio|no se pudo|no se puede|no se ha";
const GOOD: &str = "success*|succeeded|saved|added|created|updated|deleted|removed|sent|submitted|\
    published|uploaded|changed|copied|moved|applied|placed|booked|confirmed|complete|completed|done|\
    received|registered|scheduled|archived|imported|approved|accepted|recorded|stored|renamed|\
    inserted|subscribed|signed in|signed out|logged in|logged out|welcome|thank*|loading|saving|please wait|\
    erfolgreich|gespeichert|erstellt|hinzugefügt|gelöscht|gesendet|aktualisiert|danke|willkommen|\
    succès|enregistré*|créé*|ajouté*|supprimé*|envoyé*|merci|bienvenue|\
    éxito|correctamente|guardad*|cread*|añadid*|eliminad*|enviad*|gracias|bienvenid*";
/// Good news that is denied, as in "nothing was saved".
const DENIALS: &str = "not|nothing|never|nicht|pas";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Unclear,
}

pub fn tone_of(text: &str) -> Tone {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut text = format!(" {} ", words.join(" "));
    for phrase in phrases(HARMLESS) {
        text = text.replace(&phrase, " _ ");
    }
    let first = |list| phrases(list).filter_map(|phrase| text.find(&phrase)).min();
    match (first(GOOD), first(BAD)) {
        // "Saved. A restart is required." begins with what happened.
        (Some(good), Some(bad))
            if good < bad && first(DENIALS).is_none() && first("but|error*|fail*").is_none() =>
        {
            Tone::Good
        }
        (_, Some(_)) => Tone::Bad,
        (Some(good), None) if first(DENIALS).is_some_and(|at| at < good) => Tone::Bad,
        (Some(_), None) => Tone::Good,
        (None, None) => Tone::Unclear,
    }
}

fn phrases(list: &str) -> impl Iterator<Item = String> {
    list.split('|').map(|phrase| match phrase.strip_suffix('*') {
        Some(start) => format!(" {start}"),
        None => format!(" {phrase} "),
    })
}
