// Compiled once for each instruction set, with ENTRY_POINT naming the result.
#include "fluid/block_kernels.hpp"

namespace spinodal {

Kernels<float> ENTRY_POINT() { return block_kernels::all<simd::Floats>(); }

}  // namespace spinodal
