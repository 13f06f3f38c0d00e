#include "core/compat/fit.h"

#include <QRegularExpression>

namespace dieshot::compat {
namespace {

using Kind = Target::Kind;
using Reach = Target::Reach;

class NvidiaJudge final : public Judge
{
public:
    explicit NvidiaJudge(const Device& card)
        : m_capability(capabilityOf(card)),
          m_chip(m_tables.chip(m_capability)),
          m_level(m_tables.cudaLevelOf(card)),
          m_card(card)
    {
    }

    QString target() const override
    {
        return m_capability.isNull() ? QString() : Target{Kind::Cubin, m_capability}.name();
    }

    QString flag() const override { return QString("-gencode arch=compute_%1,code=sm_%1").arg(target().mid(3)); }

    Answer judge(const Module& module) const override
    {
        Answer best{Fit::No};
        Version nearest;
        for (const Target& each : module.targets) {
            const Answer answer = reaches(each) ? judgeReaching(each, module) : Answer{Fit::No};
            if (!answer.reason.isEmpty()
                && (answer.fit < best.fit || (answer.fit == best.fit && each.capability > nearest))) {
                best = answer;
                nearest = each.capability;
            }
        }
        return best;
    }

    std::optional<Answer> obstacle(const Binary& binary) const override
    {
        const QString toolkit = binary.toolkit.toString();
        const bool isTooOld = !m_level.isNull() && !m_tables.driverRuns(m_card, binary.toolkit);
        if (isTooOld && m_tables.isBeyond(binary.toolkit))
            return Answer{Fit::Unknown,
                          QString("CUDA %1 is newer than %2, and the driver supports CUDA %3")
                              .arg(toolkit, m_tables.title(), m_level.toString()),
                          "A new major release has always needed a new driver"};
        if (isTooOld)
            return Answer{Fit::No,
                          QString("The build needs the runtime of CUDA %1, and the driver supports only CUDA %2")
                              .arg(toolkit, m_level.toString()),
                          m_chip && m_chip->isDroppedBy(binary.toolkit)
                              ? rebuildWithToolkit()
                              : updateOrRebuild(m_tables.driverFloorOf(binary.toolkit), "CUDA " + m_level.toString())};

        const Version firstWithZstd(12, 4);
        if (!m_level.isNull() && m_level < firstWithZstd && std::ranges::any_of(binary.modules, &Module::needsZstd))
            return Answer{
                Fit::No,
                "The build's code is compressed in a way that drivers read only from CUDA 12.4 on, and this one "
                "supports CUDA "
                    + m_level.toString(),
                updateOrRebuild(m_tables.releaseUpTo(firstWithZstd) ? m_tables.releaseUpTo(firstWithZstd)->driver
                                                                    : QString("550"),
                                "no --compress-mode")};
        return std::nullopt;
    }

    void complete(const Binary& binary, Answer& answer) const override
    {
        if (answer.fit == Fit::Native && m_level.isNull())
            answer.reason += "; the driver's version is not known, so it is not checked";
        else if (answer.fit == Fit::Native && std::ranges::any_of(binary.modules, &Module::lacksToolkit))
            answer.reason += "; the driver is not checked, since no CUDA version was given (`compat --cuda`)";
        if (!answer.advice.isEmpty() && isNvidiasLibrary(binary))
            answer.advice = releaseAdvice();
    }

    QString rebuildAdvice(const Binary& binary) const override
    {
        const bool needsAnotherToolkit = m_chip && !binary.toolkit.isNull() && !m_chip->isBuiltBy(binary.toolkit);
        return needsAnotherToolkit ? rebuildWithToolkit() : Judge::rebuildAdvice(binary);
    }

private:
    bool reaches(const Target& code) const
    {
        if (code.capability.isNull() || code.capability > m_capability)
            return false;
        if (code.reach == Reach::ThisChip)
            return code.capability == m_capability;
        return (code.kind != Kind::Cubin && code.reach == Reach::Later)
            || code.capability.majorVersion() == m_capability.majorVersion();
    }

    Answer judgeReaching(const Target& code, const Module& module) const
    {
        if (code.kind == Kind::Cubin && code.capability == m_capability)
            return {Fit::Native, "The build has code for " + code.name()};
        if (!m_chip)
            return {Fit::Unknown,
                    QString("The build has %1, but %2 is newer than %3").arg(code.name(), target(), m_tables.title())};
        if (code.kind == Kind::LtoIr)
            return {Fit::Unknown,
                    QString("The build has %1, which runs only if it is linked for this card").arg(code.name())};
        if (code.kind == Kind::Ptx && module.lacksToolkit)
            return {Fit::Unknown,
                    QString("The build's PTX for %1 suits the card, but needs a driver as new as its toolkit, and no "
                            "toolkit was given")
                        .arg(code.name()),
                    "Give the CUDA version that it was built with (`compat --cuda`)"};
        if (code.kind == Kind::Ptx)
            return judgePtx(code);
        const NvidiaChip* other = m_tables.chip(code.capability);
        if (m_chip->isTegra || (other && other->isTegra))
            return {Fit::Unknown,
                    QString("The build has code for %1, but NVIDIA does not guarantee compatibility between a Tegra "
                            "and other chips")
                        .arg(code.name())};
        return {Fit::Native, QString("The build's code for %1 also runs on %2").arg(code.name(), target())};
    }

    Answer judgePtx(const Target& code) const
    {
        const QString what = QString("The build's PTX for %1").arg(code.name());
        if (m_level.isNull())
            return {Fit::Unknown, what + " suits the card, but the driver's version is not known"};
        const CudaRelease* first = code.isa.isNull() ? nullptr : m_tables.firstToCompile(code.isa);
        if (code.isa.isNull())
            return {Fit::Unknown,
                    what + " suits the card, but needs a driver as new as its toolkit, which " + m_tables.title()
                        + " do not list",
                    "Give a CUDA version that the tables list (`compat --cuda`)"};
        if (!first)
            return {Fit::Unknown,
                    QString("%1 is of version %2, which is newer than %3")
                        .arg(what, code.isa.toString(), m_tables.title())};
        // The tables' first row stands for all that came before it too.
        if (first->cuda > m_level && code.isa >= m_tables.cudaReleases.first().ptx)
            return {Fit::No,
                    QString("%1 is of version %2, which needs a driver for CUDA %3, and this one supports CUDA %4")
                        .arg(what, code.isa.toString(), first->cuda.toString(), m_level.toString()),
                    updateOrRebuild(first->driver, flag())};
        return {Fit::Jit, what + " is compiled by the driver when it is first run"};
    }

    QString updateOrRebuild(const QString& driver, const QString& means) const
    {
        const QString update = adviceToUpdateDriver(m_card, driver);
        return update.isEmpty() ? "Rebuild with " + means + "; no driver that is new enough supports this card"
                                : update + ", or rebuild with " + means;
    }

    /// Only NVIDIA can rebuild its libraries.
    QString releaseAdvice() const
    {
        if (!m_chip)
            return "Install a release of NVIDIA's library that supports this card";
        const bool isTheDriverBehind = !m_level.isNull() && !m_tables.driverRuns(m_card, m_chip->firstCuda);
        return "Install a release of NVIDIA's library for " + m_chip->toolkitsText()
            + (isTheDriverBehind ? QString(", and a driver for that") : QString(" that the driver supports"));
    }

    QString rebuildWithToolkit() const
    {
        return QString("Rebuild with %1, and %2").arg(m_chip->toolkitsText(), flag());
    }

    const SupportTables& m_tables = supportTables();
    Version m_capability;
    const NvidiaChip* m_chip;
    Version m_level;
    Device m_card;
};

} // namespace

bool isNvidiasLibrary(const Binary& binary)
{
    static const QRegularExpression name(
        R"((^|/)nvidia/\w+/(lib|bin)/|(^|/)lib(cublas|cudnn|cufft|cufile|curand|cusolver|cusparse|cutensor|cudss|cupti)"
        R"(|nccl|npp|nvjpeg|nvshmem|nvinfer|nvJitLink|nvrtc|cudadevrt)[\w-]*\.(so[.\d]*|a)$)");
    return binary.name.contains(name);
}

std::unique_ptr<Judge> nvidiaJudge(const Device& card)
{
    return std::make_unique<NvidiaJudge>(card);
}

} // namespace dieshot::compat
