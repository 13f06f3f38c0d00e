// Makes CUDA set its printf buffer aside.
int vprintf(const char* format, void* arguments);

__kernel void use_limit(__global ulong* out)
{
    if (out)
        vprintf((const char*)*out, 0);
}
