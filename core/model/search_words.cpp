#include "core/model/search_words.h"

#include <QRegularExpression>

namespace dieshot {

QString searchWordsOf(const Key& key)
{
    const auto keys = [](const QString& pattern) { return QRegularExpression(pattern); };
    static const QList<std::pair<QRegularExpression, QString>> synonyms{
        {keys(R"(^memory\.(total|used|free|reserved)$)"), "VRAM, video memory, framebuffer"},
        {keys(R"(^power\.\w*limit$)"), "TDP, TGP, TBP, power cap, wattage"},
        {keys(R"((^|\.)matrix)"), "Tensor Cores, Matrix Cores, XMX"},
        {keys(R"(^compute\.cores$)"), "CUDA cores, shaders, stream processors"},
        {keys(R"(^compute\.units$)"), "SMs, multiprocessors, CUs, Xe cores"},
        {keys(R"(\.peak_(fp|bf|tf))"), "TFLOPS"},
        {keys(R"(^load\.)"), "utilization, utilisation, usage"},
        {keys(R"(clock$)"), "frequency, MHz"},
        {keys(R"(^pcie\.\w*width$)"), "lanes"},
        {keys(R"(^vbios\.)"), "firmware"},
        {keys(R"(^(pci\.largest_bar|memory\.bar1_total)$)"), "Resizable BAR, ReBAR"},
    };
    static thread_local QHash<Key, QString> known; // The window asks for every key with each sample.
    if (!known.contains(key)) {
        QStringList words;
        for (const auto& [pattern, names] : synonyms) {
            if (pattern.match(key).hasMatch())
                words << names;
        }
        known.insert(key, words.join(", "));
    }
    return known[key];
}

} // namespace dieshot
