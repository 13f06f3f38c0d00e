#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "core/cards/runtime_notices.h"
#include "core/model/units.h"
#include "core/monitor/free_cards.h"
#include "core/text/plain_text.h"

#include <QEventLoop>
#include <QJsonArray>

namespace dieshot::cli {
namespace {

class PickCommand : public MachineCommand
{
public:
    PickCommand()
        : MachineCommand("pick", "Find free, healthy GPUs for a job, and print their ids for CUDA_VISIBLE_DEVICES",
                         "pick --count 2 --memory 24GB")
    {
        options().count(
            "--count", mostDevices, [this](int count) { m_wish.count = count; },
            "Pick this many cards, all on one host and from one vendor (default: 1)");
        options().add({"--memory", "SIZE", "Pick only cards with at least this much memory, such as 24GB or 40GiB",
                       Option::Values::One, [this](const QString& text) {
                           const auto bytes = parseLeastSize(text);
                           if (!bytes)
                               reject(QString("--memory: \"%1\" is not a size such as 24GB").arg(text));
                           m_wish.leastBytes = static_cast<double>(*bytes);
                       }});
        options().choice("--vendor", m_wish.vendor, {"nvidia", "amd", "intel"}, "Pick only this vendor's cards");
        options().flag("--wait", m_waits, "Wait until enough cards are free, instead of exiting with status 1");
        options().refuse("--redact", "pick cannot go with --redact, because a job needs the cards' real UUIDs");
        probeOptions().isSummary = true;
    }

private:
    struct Choice
    {
        /// As --on has named it; empty without that.
        QString host;
        PickedCards cards;
    };

    static constexpr std::chrono::seconds betweenLooks{2};

    void checkArguments() override
    {
        if (readsRecords() && (m_waits || readsOtherHosts()))
            reject("--wait and --on are for live machines, so they cannot go with --from or --inventory");
        MachineCommand::checkArguments();
    }

    ExitStatus run() override
    {
        auto others = connectToHosts();
        std::optional<Choice> choice = look(others.get());
        if (!choice && m_hasSeenASleeper && !std::exchange(probeOptions().deep, true)) {
            others = connectToHosts(); // A card that sleeps tells neither its UUID nor its memory.
            choice = look(others.get());
        }
        if (!choice && m_waits && m_couldEverSuffice)
            choice = waitForCards(others.get());
        if (!choice) {
            tell("cannot find " + wanted()
                 + (m_couldEverSuffice ? QString(" that no job is using") : QString(", even counting busy cards")));
            return ExitStatus::AnswerIsNo;
        }
        tell(QString("set %1 to these ids and start the job at once, because pick reserves nothing")
                 .arg(choice->cards.variable));
        if (output().isJson)
            output().deliver(QJsonObject{{"host", choice->host.isEmpty() ? QJsonValue() : choice->host},
                                         {"variable", choice->cards.variable},
                                         {"devices", QJsonArray::fromStringList(choice->cards.names)}});
        else
            output().deliver(
                (printable(choice->host + u' ' + choice->cards.names.join(u',')).trimmed() + u'\n').toUtf8());
        return ExitStatus::Done;
    }

    std::unique_ptr<OtherHosts> connectToHosts() const
    {
        const auto use = m_waits ? OtherHosts::Use::Watch : OtherHosts::Use::Look;
        return readsOtherHosts() ? std::make_unique<OtherHosts>(waysToHosts(), probeOptions(), use, betweenLooks)
                                 : nullptr;
    }

    QString wanted() const
    {
        return counted(m_wish.count, "healthy card")
            + (m_wish.leastBytes > 0 ? " with " + formatNumber(m_wish.leastBytes, Unit::Bytes) : QString());
    }

    /// A card is free for a moment between two jobs of a series, so it must be seen free twice.
    Choice waitForCards(const OtherHosts* others)
    {
        tell("waiting for " + wanted() + " to become free");
        for (std::optional<Choice> earlier;;) {
            QEventLoop pause;
            QTimer::singleShot(betweenLooks, &pause, &QEventLoop::quit);
            pause.exec();
            const std::optional<Choice> now = look(others);
            if (now && earlier && now->host == earlier->host && now->cards.names == earlier->cards.names)
                return *now;
            earlier = now;
        }
    }

    std::optional<Choice> look(const OtherHosts* others)
    {
        QStringList hosts;
        QList<Snapshot> machines;
        m_couldEverSuffice = false;
        if (others) {
            for (const OtherHosts::Host& host : others->all()) {
                m_couldEverSuffice = m_couldEverSuffice || !host.machine->link().isLive();
                if (!host.machine->link().isLive())
                    continue;
                hosts << host.machine->host();
                machines << host.machine->snapshot();
            }
        } else {
            machines = readMachines();
            for (const Snapshot& machine : std::as_const(machines))
                hosts << (machines.size() > 1 ? machine.hostName() : QString());
        }
        const QList<health::Checkup> checkups = examineBriefly(machines);
        std::optional<Choice> best;
        for (qsizetype place = 0; place < machines.size(); ++place) {
            m_couldEverSuffice = m_couldEverSuffice || hasEnoughCards(machines[place], m_wish);
            m_hasSeenASleeper = m_hasSeenASleeper || std::ranges::any_of(machines[place].devices, needsWaking);
            const auto cards = pickCards(machines[place], checkups[place].findings, m_wish);
            if (cards && (!best || cards->cost < best->cards.cost))
                best = Choice{hosts[place], *cards};
        }
        return best;
    }

    CardWish m_wish;
    bool m_waits = false;
    bool m_hasSeenASleeper = false;
    /// Whether the last look found that many such cards, free or not, or missed a host that may have them.
    bool m_couldEverSuffice = false;
};

} // namespace

std::unique_ptr<Command> makePickCommand()
{
    return std::make_unique<PickCommand>();
}

} // namespace dieshot::cli
