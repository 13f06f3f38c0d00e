#include "core/platform/descriptor.h"

#include <unistd.h>

namespace dieshot::platform {

Descriptor::~Descriptor()
{
    if (isOpen())
        ::close(m_number);
}

} // namespace dieshot::platform
