// Maps the few built-ins that the kernels use to each target, so that no device library is needed.
#pragma once

#if defined(__NVPTX__)
#define LOCAL_ID ((uint)__nvvm_read_ptx_sreg_tid_x())
#define GROUP_ID ((uint)__nvvm_read_ptx_sreg_ctaid_x())
#define GROUP_SIZE ((uint)__nvvm_read_ptx_sreg_ntid_x())
#define GROUP_COUNT ((uint)__nvvm_read_ptx_sreg_nctaid_x())
#else
#define LOCAL_ID ((uint)get_local_id(0))
#define GROUP_ID ((uint)get_group_id(0))
#define GROUP_SIZE ((uint)get_local_size(0))
#define GROUP_COUNT ((uint)get_num_groups(0))
#endif

#define GLOBAL_ID (GROUP_ID * GROUP_SIZE + LOCAL_ID)
#define GLOBAL_SIZE (GROUP_COUNT * GROUP_SIZE)
