#include "core/compat/fit.h"

namespace dieshot::compat {
namespace {

class AmdJudge final : public Judge
{
public:
    explicit AmdJudge(const Device& card)
        : m_own(card.properties.text("compute.target"_key).value_or(QString())),
          m_target(card.properties.text("hip.target"_key).value_or(m_own)),
          m_features(card.properties.texts("hip.target_features"_key)),
          m_rocm(majorAndMinor(card.properties.text("hip.version"_key).value_or(QString())))
    {
        if (!m_target.startsWith(u"gfx"))
            m_target = m_own;
    }

    QString target() const override { return m_target; }
    QString flag() const override { return "--offload-arch=" + m_target; }

    QString rebuildAdvice(const Binary& binary) const override
    {
        if (!binary.packs)
            return Judge::rebuildAdvice(binary);
        const QString archive
            = binary.packs->patterns.first().section(u'/', -1).replace(PackReference::anyChip, m_target);
        return QString("The build needs %1, which comes with ROCm's device package for %2").arg(archive, m_target);
    }

    Answer judge(const Module& module) const override
    {
        Answer best{Fit::No};
        for (const Target& code : module.targets) {
            const Answer answer = judgeCode(code, module);
            if (!answer.reason.isEmpty() && (answer.fit < best.fit || best.reason.isEmpty()))
                best = answer;
        }
        return best;
    }

    void complete(const Binary& binary, Answer& answer) const override
    {
        if (!m_own.isEmpty() && m_own != m_target)
            answer.reason
                += QString("; HSA_OVERRIDE_GFX_VERSION makes ROCm treat this %1 as a %2").arg(m_own, m_target);
        else if (answer.fit == Fit::No && m_target.startsWith(u"gfx103")
                 && namesOf(binary.targets()).contains("gfx1030"))
            answer.advice += ", or try HSA_OVERRIDE_GFX_VERSION=10.3.0";
    }

private:
    Answer judgeCode(const Target& code, const Module& module) const
    {
        if (code.kind == Target::Kind::AmdSpirV)
            return needingRecentRocm({Fit::Jit, "The build's SPIR-V is compiled by ROCm when it is first run"});
        if (code.kind == Target::Kind::Packed)
            return {Fit::Unknown, "The build's kernels are in .kpack archives, and none of those was found"};
        if (code.kind != Target::Kind::Gfx)
            return {Fit::No};
        if (code.processor == m_target)
            return judgeFeatures(code, module);
        if (m_tables.genericTargets.value(code.processor).contains(m_target))
            return needingRecentRocm(judgeFeatures(code, module));

        const auto isKnown = [this](const QString& name) { return m_tables.amdTargets.key(name, -1) >= 0; };
        const bool isGeneric = code.processor.endsWith(u"generic");
        const bool mayBeIt = code.processor.startsWith(u"amdgcn#")
            ? !isKnown(m_target)
            : isGeneric && !(isKnown(m_target) && isKnown(code.processor));
        if (mayBeIt)
            return {Fit::Unknown,
                    QString("The build has code for %1, and %2 do not say whether that runs on %3")
                        .arg(code.name(), m_tables.title(), m_target)};
        return {Fit::No};
    }

    Answer judgeFeatures(const Target& code, const Module& module) const
    {
        Answer answer{Fit::Native, "The build has code for " + code.name()};
        for (const QString& feature : code.features) {
            const QString opposite = feature.chopped(1) + (feature.endsWith(u'+') ? u'-' : u'+');
            Target twin = code;
            twin.features.replaceInStrings(feature, opposite);
            if (m_features && m_features->contains(opposite))
                return {Fit::No,
                        QString("The build's code for %1 does not load while the card is set to %2")
                            .arg(code.name(), opposite),
                        "Rebuild with " + flag() + ", which suits either setting"};
            if (m_features || module.targets.contains(twin))
                continue;
            if (feature == "xnack-") // The default.
                answer.reason += ", which runs unless HSA_XNACK=1 is set";
            else
                return {Fit::Unknown,
                        QString("The build has code for %1, and whether the card is set to %2 is not known")
                            .arg(code.name(), feature)};
        }
        return answer;
    }

    Answer needingRecentRocm(Answer answer) const
    {
        if (answer.runs() && m_rocm.isNull())
            answer.reason += ", given ROCm 6.4 or later";
        else if (answer.runs() && m_rocm < Version(6, 4))
            return {Fit::Unknown,
                    answer.reason + ", but that is supported from ROCm 6.4 on, and this is " + m_rocm.toString()};
        return answer;
    }

    const SupportTables& m_tables = supportTables();
    QString m_own;
    QString m_target;
    std::optional<QStringList> m_features;
    /// HIP's version, which was also ROCm's in the releases that matter here.
    Version m_rocm;
};

} // namespace

std::unique_ptr<Judge> amdJudge(const Device& card)
{
    return std::make_unique<AmdJudge>(card);
}

} // namespace dieshot::compat
