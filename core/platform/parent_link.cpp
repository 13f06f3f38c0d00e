#include "core/platform/parent_link.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

namespace dieshot::platform {
namespace {

char* sharedCallName = nullptr;

} // namespace

ParentLink::ParentLink(int channel, int callPage) : m_channel(channel)
{
    ::fcntl(channel, F_SETFD, FD_CLOEXEC); // Drivers start helper programs.
    const Descriptor page(callPage);
    void* mapped = ::mmap(nullptr, callPageSize, PROT_WRITE, MAP_SHARED, page.number(), 0);
    if (mapped != MAP_FAILED)
        sharedCallName = static_cast<char*>(mapped);
}

std::optional<QByteArray> ParentLink::readLine()
{
    while (!m_partialLine.contains('\n')) {
        std::array<char, 4096> buffer{};
        const ssize_t count = ::recv(m_channel.number(), buffer.data(), buffer.size(), 0);
        if (count > 0)
            m_partialLine.append(buffer.data(), count);
        else if (count == 0 || errno != EINTR)
            return std::nullopt;
    }
    QByteArray line = m_partialLine.left(m_partialLine.indexOf('\n'));
    m_partialLine.remove(0, line.size() + 1);
    return line;
}

void ParentLink::writeLine(const QByteArray& line)
{
    QByteArray rest = line + '\n';
    while (!rest.isEmpty()) {
        const ssize_t count
            = ::send(m_channel.number(), rest.constData(), static_cast<size_t>(rest.size()), MSG_NOSIGNAL);
        if (count > 0)
            rest.remove(0, count);
        else if (errno != EINTR)
            return; // The parent is gone, which the next read finds out.
    }
}

CallMarker::CallMarker(const char* name)
{
    if (sharedCallName)
        qstrncpy(sharedCallName, name, ParentLink::callPageSize);
}

CallMarker::~CallMarker()
{
    if (sharedCallName)
        *sharedCallName = '\0';
}

} // namespace dieshot::platform
