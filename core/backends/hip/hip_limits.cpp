#include "core/backends/common/limited_context.h"
#include "core/backends/hip/hip_api.h"
#include "core/backends/hip/hip_backend.h"
#include "core/bench/compute.h"

namespace dieshot {
namespace {

class HipContext : public LimitedContext
{
public:
    explicit HipContext(const QString& address) : m_api(hip::startOrThrow())
    {
        orThrow(m_api->hipSetDevice(m_api->find(address)));
    }

    Maybe<size_t> limit(ContextLimit which) const override { return m_api->hipDeviceGetLimit.getFirst(which); }
    Maybe<void> setLimit(ContextLimit which, size_t bytes) override
    {
        return setLimitThrough(m_api->hipDeviceSetLimit, which, bytes);
    }

    Maybe<size_t> freeBytes() const override { return m_api->freeBytes(); }

    Maybe<void> use(ContextLimit /*which*/) override
    {
        return unsupported("HIP takes the memory only when a kernel needs it, and as much as that kernel needs");
    }

private:
    std::unique_ptr<hip::Api> m_api;
};

} // namespace

std::unique_ptr<LimitedContext> openHipContext(const QString& address)
{
    return std::make_unique<HipContext>(address);
}

} // namespace dieshot
