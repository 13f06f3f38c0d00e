#pragma once

#include "core/record/file_tree.h"

namespace dieshot::record {

/// Replaces whatever identifies a card, a machine or a user. Backends join their cards by UUID, so an identifier gets
/// the same pseudonym in all its spellings: as bytes, in hexadecimal and in decimal. A pseudonym is a running number,
/// from which the original cannot be worked out.
class Pseudonyms
{
public:
    /// Finds the identifiers in the answers and files that are known to hold some.
    Pseudonyms(const QList<TracedCall>& calls, const FileTree& files);

    /// For a library's answer, whose length must not change.
    QByteArray inAnswer(QByteArray bytes) const;
    /// For the content or the path of a file.
    QByteArray inFile(QByteArray bytes) const;
    QString inText(const QString& text) const;

private:
    void learnFromCall(const TracedCall& call);
    void learnFromFile(const QString& path, const QByteArray& content);
    void learnUuidsIn(const QByteArray& text);
    void learnUuid(const QByteArray& bytes);
    void learnNumber(quint64 number);
    void learnSerial(const QByteArray& text);
    void learnNames(const FileTree& files);
    QByteArray nextDigits(qsizetype length);
    QByteArray withoutNames(const QByteArray& bytes) const;

    /// Each spelling of each identifier, with the same spelling of its pseudonym.
    QMap<QByteArray, QByteArray> m_spellings;
    /// The keys of `m_spellings`, with the longest first.
    QByteArrayList m_order;
    QStringList m_names;
    int m_count = 0;
};

} // namespace dieshot::record
