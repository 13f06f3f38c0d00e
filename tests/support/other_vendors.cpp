#include "tests/support/other_vendors.h"

#include "tests/support/testing.h"

namespace dieshot::test {

void addRadeon(FakeMachine& machine, int hipVersion)
{
    machine.addPciFunction(radeon, "1002:744C", "30000", "amdgpu");
    machine.writeKfdNode(1, "properties",
                         "simd_count 192, simd_per_cu 2, gfx_target_version 110000, location_id 49408");
    const QJsonObject attributes{{"5", 2304000}, {"59", 384}, {"60", 1249000},   {"63", 48},
                                 {"74", 65536},  {"87", 32},  {"10000", 1000000}};
    machine.set("hip",
                QJsonObject{{"version", hipVersion},
                            {"devices",
                             QJsonArray{QJsonObject{{"name", "Radeon RX 7900 XTX"},
                                                    {"bus_id", radeon},
                                                    {"uuid", "946d7e1ef9b172dd"},
                                                    {"target", "gfx1100:xnack-"},
                                                    {"memory", 24 * units::gibi},
                                                    {"free", 23 * units::gibi},
                                                    {"attributes", attributes}}}}});
}

void addIntelDrivers(FakeMachine& machine)
{
    machine.setVariable("ZE_ENABLE_ALT_DRIVERS",
                        buildPath("fakes/levelzero/libze_max.so") + u',' + buildPath("fakes/levelzero/libze_arc.so"));
    machine.setVariable("ZE_ENABLE_VALIDATION_LAYER", "1");
    machine.setVariable("ZE_ENABLE_PARAMETER_VALIDATION", "1");
}

} // namespace dieshot::test
