//! How relative times are worded. `|` separates phrases; case and accents do not matter.

pub(super) const MINUTE: i64 = 60;
pub(super) const HOUR: i64 = 60 * MINUTE;
pub(super) const DAY: i64 = 24 * HOUR;
const WEEK: i64 = 7 * DAY;
const MONTH: i64 = 30 * DAY;
pub(super) const YEAR: i64 = 365 * DAY;

pub(super) const PAST: i64 = -1;
const FUTURE: i64 = 1;

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// With its length in seconds.
    Unit(i64),
    Number(i64),
    /// An article, or a word such as "about".
    Filler,
    /// Comes before the amount, and gives its direction.
    Before(i64),
    After(i64),
    /// A time by itself: one of this unit, in this direction.
    Whole(i64, i64),
}

#[rustfmt::skip]
pub(super) const PHRASES: &[(Part, &str)] = &[
    (Part::Unit(1), "s|sec|secs|second|seconds|moment|moments|instant|instants|sek|sekunde|sekunden|seconde|secondes|seconden|seg|segundo|segundos|momento|momentos|instante|instantes|secondo|secondi|sekund|sekunder|sekundę|sekundy|sekundou|sekundami|sekunti|sekuntia|secundă|secunde|de secunde|másodperccel|saniye|sn|detik|giây|с|сек|секунду|секунда|секунды|секунд|секунди|δευτερόλεπτο|δευτερόλεπτα|ثانية|ثوان|ثواني|ثانیه|שנייה|שניות|सेकंड|วินาที|秒|秒钟|秒鐘|초"),
    (Part::Unit(MINUTE), "m|mn|min|mins|minute|minutes|minuten|minuut|minuto|minutos|minuti|minut|de minute|minuter|minutt|minutter|minutę|minuty|minutou|minutami|minuutti|minuuttia|perccel|dakika|dk|menit|phút|мин|минуту|минута|минуты|минут|хв|хвилину|хвилини|хвилин|λεπτό|λεπτά|دقيقة|دقيقتين|دقائق|دقیقه|דקה|דקות|मिनट|মিনিট|นาที|分|分钟|分鐘|분"),
    (Part::Unit(HOUR), "h|hr|hrs|hour|hours|std|stunde|stunden|heure|heures|hora|horas|ora|ore|de ore|uur|uren|tim|timme|timmar|time|timer|godz|godzinę|godziny|godzin|hodinou|hodinami|tunti|tuntia|órával|saat|sa|jam|giờ|ч|час|часа|часов|годину|години|годин|ώρα|ώρες|ساعة|ساعتين|ساعات|ساعت|שעה|שעתיים|שעות|घंटा|घंटे|ঘন্টা|ชั่วโมง|小时|小時|个小时|個小時|時間|시간"),
    (Part::Unit(DAY), "d|day|days|tag|tagen|j|jour|jours|día|días|giorno|giorni|dag|dagen|dagar|dage|dager|døgn|dzień|dni|dnem|dny|päivä|päivää|zi|zile|de zile|nappal|gün|hari|ngày|дн|день|дня|дней|дні|днів|ημέρα|ημέρες|يوم|يومين|أيام|روز|יום|יומיים|ימים|दिन|দিন|วัน|天|日|일"),
    (Part::Unit(WEEK), "w|wk|wks|week|weeks|woche|wochen|sem|semaine|semaines|semana|semanas|settimana|settimane|weken|vecka|veckor|uge|uger|uke|uker|tydzień|tygodnie|tygodni|týdnem|týdny|viikko|viikkoa|săptămână|săptămâni|héttel|hafta|minggu|tuần|нед|неделю|недели|недель|тиждень|тижні|тижнів|εβδομάδα|εβδομάδες|أسبوع|أسبوعين|أسابيع|هفته|שבוע|שבועיים|שבועות|सप्ताह|हफ़्ते|สัปดาห์|周|週|週間|星期|个星期|주"),
    (Part::Unit(MONTH), "mo|mos|month|months|monat|monaten|mois|mes|meses|mese|mesi|maand|maanden|månad|månader|måned|måneder|miesiąc|miesiące|miesięcy|měsícem|měsíci|kuukausi|kuukautta|lună|luni|hónappal|ay|bulan|tháng|мес|месяц|месяца|месяцев|місяць|місяці|місяців|μήνα|μήνες|شهر|شهرين|أشهر|ماه|חודש|חודשיים|חודשים|महीना|महीने|माह|মাস|เดือน|个月|個月|か月|ヶ月|カ月|ヵ月|개월|달"),
    (Part::Unit(YEAR), "y|yr|yrs|year|years|jahr|jahren|an|ans|año|años|anno|anni|jaar|år|rok|lata|lat|rokem|lety|vuosi|vuotta|ani|évvel|yıl|tahun|năm|год|года|лет|рік|роки|років|έτος|έτη|χρόνια|سنة|سنتين|سنوات|عام|سال|שנה|שנתיים|שנים|साल|वर्ष|বছর|ปี|年|년"),
    (Part::Number(2), "two|zwei|deux|dos|due|两|兩"),
    (Part::Number(3), "three|drei|trois|tres|tre"),
    (Part::Number(4), "four|vier|quatre|cuatro|quattro"),
    (Part::Number(5), "five|fünf|cinq|cinco|cinque"),
    (Part::Number(6), "six|sechs|seis"),
    (Part::Number(7), "seven"),
    (Part::Number(8), "eight"),
    (Part::Number(9), "nine"),
    (Part::Number(10), "ten"),
    (Part::Filler, "a|an|one|and|few|several|couple of|half|about|around|almost|nearly|over|less than|more than|einer|einem|ein paar|wenigen|einigen|etwa|ca|fast|mehr als|weniger als|und|un|une|quelques|environ|presque|plus de|plus d|moins de|moins d|et|una|unos|unas|alrededor de|cerca de|casi|más de|menos de|um|uma|alguns|poucos|mais de|circa|pochi|qualche|meno di|een|ongeveer|enkele|för|en|ett|några|de|o|około|kilka|около|несколько|меньше|кілька|bir|birkaç|yaklaşık|beberapa|sekitar|một|vài|khoảng|एक|कुछ|约|約|大约|一|几|幾|半|数|약|몇|한"),
    (Part::Before(PAST), "vor|il y a|hace|fa|há|před|pred|prije|acum|преди|πριν|πριν από|منذ|قبل|לפני|cách đây"),
    (Part::After(PAST), "ago|fa|atrás|geleden|sedan|siden|sitten|temu|ezelőtt|în urmă|önce|lalu|yang lalu|trước|назад|тому|πριν|پیش|पहले|আগে|ที่แล้ว|ที่ผ่านมา|前|以前|之前|전"),
    (Part::Before(FUTURE), "in|dans|en|dentro de|em|daqui a|tra|fra|om|za|peste|через|σε|خلال|בעוד|dalam"),
    (Part::After(FUTURE), "from now|left|remaining|sonra|päästä|nữa|后|後|후"),
    (Part::Whole(PAST, 1), "now|just now|right now|gerade eben|soeben|jetzt|à l'instant|maintenant|ahora|ahora mismo|justo ahora|agora|agora mesmo|adesso|proprio ora|poco fa|zojuist|just nu|lige nu|akkurat nå|juuri nyt|przed chwilą|teraz|právě teď|az önce|şimdi|baru saja|vừa xong|только что|сейчас|щойно|μόλις τώρα|الآن|עכשיו|अभी|เมื่อสักครู่|刚刚|剛剛|刚才|たった今|방금|방금 전"),
    (Part::Whole(PAST, HOUR), "today|heute|aujourd'hui|hoy|hoje|oggi|vandaag|idag|i dag|tänään|dziś|dzisiaj|dnes|bugün|hari ini|hôm nay|сегодня|сьогодні|σήμερα|اليوم|היום|आज|วันนี้|今天|今日|오늘"),
    (Part::Whole(PAST, DAY), "yesterday|gestern|vorgestern|hier|avant-hier|ayer|anteayer|ontem|anteontem|ieri|gisteren|eergisteren|igår|i går|eilen|wczoraj|przedwczoraj|včera|tegnap|dün|kemarin|hôm qua|вчера|позавчера|вчора|учора|χθες|أمس|دیروز|אתמול|เมื่อวาน|昨天|前天|昨日|一昨日|어제|그저께"),
    (Part::Whole(PAST, WEEK), "last week|letzte woche|la semaine dernière|la semana pasada|semana passada|la settimana scorsa|vorige week|на прошлой неделе|上周|先週|지난주"),
    (Part::Whole(PAST, MONTH), "last month|letzten monat|le mois dernier|el mes pasado|mês passado|il mese scorso|vorige maand|в прошлом месяце|上个月|先月|지난달"),
    (Part::Whole(PAST, YEAR), "last year|letztes jahr|l'année dernière|el año pasado|ano passado|l'anno scorso|vorig jaar|в прошлом году|去年|昨年|작년"),
    (Part::Whole(FUTURE, DAY), "tomorrow|morgen|demain|mañana|amanhã|domani|jutro|завтра|明天|明日|내일"),
];
