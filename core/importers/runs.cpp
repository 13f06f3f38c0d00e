#include "core/importers/runs.h"

#include "core/importers/forms.h"
#include "core/importers/line_readers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSet>

namespace dieshot::importers {
namespace {

/// A prompt and a sentence around a paste need no mention.
constexpr qsizetype mostPassedLines = 5;

Attempt readJson(const QJsonDocument& document)
{
    const Field json = fromJson(document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object()));
    for (const auto read : {readRocmSmi, readAmdSmi, readXpuSmi, readClinfoJson}) {
        if (Attempt attempt = read(json))
            return attempt;
    }
    return std::nullopt;
}

bool isSet(const QRegularExpression& pattern)
{
    return !pattern.pattern().isEmpty();
}

struct RunStart
{
    qsizetype place;
    const Form* form;
    /// Empty where only a later line shows the form.
    QString opening = {};
    /// That later line's start.
    QString sign = {};
};

bool beginsARun(const RunStart& start, const RunStart& current)
{
    if (!start.opening.isEmpty())
        return start.form != current.form || !start.form->repeatsItsOpening || start.opening != current.opening;
    // Other makers' tools imitate nvidia-smi's lines.
    const bool mayImitate = current.form->name.contains(u"smi") && start.form->name.startsWith(u"nvidia-smi")
        && (!current.form->read || current.form->read == readXpuSmiTable);
    return start.form != current.form && (!mayImitate || start.form->read == readNvidiaSmiList);
}

QList<RunStart> startsOfRuns(const QString& text)
{
    QList<RunStart> all;
    for (const Form& form : textForms()) {
        for (const QRegularExpression* pattern : {&form.opening, &form.sign}) {
            for (auto matches = isSet(*pattern) ? pattern->globalMatch(text) : QRegularExpressionMatchIterator();
                 matches.hasNext();) {
                const auto match = matches.next();
                RunStart& start = all.emplace_back(RunStart{match.capturedStart(), &form});
                (pattern == &form.opening ? start.opening : start.sign) = match.captured().trimmed();
            }
        }
    }
    std::ranges::stable_sort(all, {}, &RunStart::place);
    QList<RunStart> starts;
    QSet<QString> signs;
    for (const RunStart& start : std::as_const(all)) {
        const bool isRepeated = start.form->hasUniqueSigns && signs.contains(start.sign);
        if (starts.isEmpty()
            || (start.place > starts.last().place && (isRepeated || beginsARun(start, starts.last())))) {
            starts << start;
            signs.clear();
        }
        signs << start.sign;
    }
    return starts;
}

/// A text that is cut off may end within a value, which must not pass for a whole one.
Attempt readWholeLines(const Form& form, const QString& text)
{
    Attempt attempt = form.read(text);
    if (!attempt || !*attempt || (*attempt)->whyCutShort.isEmpty() || !(*attempt)->mayEndInAValue
        || text.endsWith(u'\n'))
        return attempt;
    Import wholeLines = form.read(text.left(text.lastIndexOf(u'\n') + 1)).value_or(Transcript{(*attempt)->tool});
    if (wholeLines)
        wholeLines->whyCutShort = (*attempt)->whyCutShort;
    return wholeLines;
}

class RunReader
{
public:
    explicit RunReader(QString text) : m_text(std::move(text)) {}

    std::expected<Runs, QString> read()
    {
        const QString original = m_text;
        takeJson();
        m_found << takeKernelLogs(m_text);
        const QList<Placed> errors = takeToolErrors(m_text);
        const QList<RunStart> starts = startsOfRuns(m_text);
        for (qsizetype i = 0; i < starts.size() && m_devices <= mostDevicesRead; ++i)
            readRun(starts[i], i + 1 < starts.size() ? starts[i + 1].place : m_text.size());
        countForeignLines(QStringView(m_text).sliced(m_done), {});
        if (m_devices > mostDevicesRead)
            return std::unexpected(
                QString("it has more than %1 entries for devices; keep the last run of a loop").arg(mostDevicesRead));
        for (Placed error : errors) {
            // nvidia-smi tells of a card that it cannot open just before it prints the others.
            constexpr qsizetype reach = 400;
            const auto next = std::ranges::upper_bound(starts, error.start, {}, &RunStart::place);
            if (!error.transcript.devices.isEmpty() && error.transcript.devices.first().status() && next != starts.end()
                && next->place - error.start < reach)
                error.start = next->place + 1;
            m_found << error;
        }
        if (m_found.isEmpty())
            return std::unexpected(m_errors.isEmpty() ? whyUnknown(original) : m_errors.first());
        return collected();
    }

private:
    /// This many entries can be read in a few seconds.
    static constexpr qsizetype mostDevicesRead = 5 * mostDevices;

    void keep(qsizetype place, const Import& import)
    {
        if (import) {
            m_found << Placed{place, *import};
            m_devices += import->devices.size() + 1;
        } else if (!m_errors.contains(import.error()) && m_errors.size() < mostPassedLines) {
            m_errors << import.error();
        }
    }

    void takeJson()
    {
        for (JsonSpan span = jsonIn(m_text); span.start >= 0 && !span.isTooDeep;
             span = jsonIn(m_text, span.start + span.size)) {
            const QJsonDocument document = QJsonDocument::fromJson(m_text.sliced(span.start, span.size).toUtf8());
            const Attempt attempt = document.isNull() ? std::nullopt : readJson(document);
            if (attempt)
                keep(span.start, *attempt);
            if (!document.isNull()) {
                m_foreignLines += attempt ? 0 : QStringView(m_text).sliced(span.start, span.size).count(u'\n') + 1;
                std::replace_if(
                    m_text.begin() + span.start, m_text.begin() + span.start + span.size,
                    [](QChar c) { return c != u'\n'; }, u' ');
            }
        }
    }

    /// Returns where the last of the tool's own lines ends.
    qsizetype countForeignLines(QStringView part, const QRegularExpression& ownLine)
    {
        qsizetype end = 0;
        qsizetype foreign = 0;
        for (const QStringView line : part.tokenize(u'\n')) {
            if (isSet(ownLine) && line.left(1024).toString().contains(ownLine)) {
                end = std::min<qsizetype>(part.size(), line.constEnd() - part.constBegin() + 1);
                m_foreignLines += std::exchange(foreign, 0);
            } else if (!line.trimmed().isEmpty()) {
                ++foreign;
            }
        }
        m_foreignLines += isSet(ownLine) ? 0 : foreign;
        return end;
    }

    /// A run also gets the lines before its start that the last has left, which may hold its date or its title.
    void readRun(const RunStart& start, qsizetype limit)
    {
        const Form& form = *start.form;
        const qsizetype from = m_done;
        m_done = limit;
        if (isSet(form.ownLine))
            m_done = std::max(start.place,
                              from + countForeignLines(QStringView(m_text).sliced(from, limit - from), form.ownLine));
        if (!form.read) {
            keep(start.place,
                 std::unexpected(
                     QString("it is the output of %1, which dieshot does not read; %2").arg(form.name, form.instead)));
            return;
        }
        // What follows the last run may be a line of its own that is cut off.
        const QString run = m_text.sliced(from, (limit == m_text.size() ? limit : m_done) - from);
        Attempt attempt = readWholeLines(form, run);
        if (attempt && !*attempt && m_errors.isEmpty()) // With the lines before it, an error names the text's own line.
            attempt = readWholeLines(form, QString(QStringView(m_text).first(from).count(u'\n'), u'\n') + run);
        if (attempt)
            keep(start.place, *attempt);
        else
            m_foreignLines += run.count(u'\n');
    }

    Runs collected()
    {
        std::ranges::stable_sort(m_found, {}, &Placed::start);
        Runs runs;
        for (const Placed& placed : std::as_const(m_found))
            runs.transcripts << placed.transcript;
        for (const QString& error : std::as_const(m_errors))
            runs.notes << QString("one part, since %1").arg(error);
        if (m_foreignLines > mostPassedLines)
            runs.notes << QString("%1 lines in no format that dieshot knows").arg(m_foreignLines);
        return runs;
    }

    /// What has been read is blanked, so that every place stays as it is.
    QString m_text;
    /// Where the last run ends.
    qsizetype m_done = 0;
    QList<Placed> m_found;
    QStringList m_errors;
    qsizetype m_foreignLines = 0;
    qsizetype m_devices = 0;
};

} // namespace

JsonSpan jsonIn(const QString& text, qsizetype from)
{
    // A prompt can start with '['.
    static const QRegularExpression opening(R"(^[ \t]*+\K(\{\s*+("|\}|\z)|\[\s*+[\[{]))",
                                            QRegularExpression::MultilineOption);
    const qsizetype start = opening
                                .match(text, from, QRegularExpression::NormalMatch,
                                       from > 0 ? QRegularExpression::DontCheckSubjectStringMatchOption
                                                : QRegularExpression::NoMatchOption)
                                .capturedStart();
    qsizetype depth = 0;
    bool isInString = false;
    for (qsizetype i = start; start >= 0 && i < text.size(); ++i) {
        const QChar c = text[i];
        if (isInString && c == u'\\')
            ++i;
        else if (c == u'"')
            isInString = !isInString;
        else if (!isInString && (c == u'{' || c == u'[') && ++depth > deepestNesting)
            return {start, 0, true};
        else if (!isInString && (c == u'}' || c == u']') && --depth == 0)
            return {start, i + 1 - start};
    }
    return {start, start < 0 ? 0 : text.size() - start};
}

std::expected<Runs, QString> readRuns(QString text)
{
    return RunReader(std::move(text)).read();
}

} // namespace dieshot::importers
