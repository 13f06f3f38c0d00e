// The kernels that every device can run. The others are modules of their own, since one type that a device lacks
// fails its whole module.
#include "arithmetic.cl"
#include "cache.cl"
#include "latency.cl"
#include "memory.cl"
