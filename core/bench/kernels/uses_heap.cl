// Makes CUDA set its heap aside.
void* malloc(ulong bytes);

__kernel void use_limit(__global ulong* out)
{
    if (out)
        *out = (ulong)malloc(1);
}
