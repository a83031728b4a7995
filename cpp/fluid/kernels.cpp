#include "fluid/kernels.hpp"

#include <stdexcept>

#include "fluid/block_kernels.hpp"

namespace spinodal {

Kernels<float> baseline_kernels();
Kernels<float> avx2_kernels();
Kernels<float> avx512_kernels();

namespace {

struct InstructionSet {
  const char* name;
  Kernels<float> (*kernels)();
};

std::vector<InstructionSet> supported_sets() {
  std::vector<InstructionSet> sets;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
      sets.push_back({"avx512", avx512_kernels});
    }
    sets.push_back({"avx2", avx2_kernels});
  }
#endif
  sets.push_back({"baseline", baseline_kernels});
  return sets;
}

}  // namespace

std::vector<std::string> available_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : supported_sets()) names.emplace_back(set.name);
  return names;
}

Kernels<float> vector_kernels(std::string_view instruction_set) {
  std::string allowed = "auto, scalar";
  for (const InstructionSet& set : supported_sets()) {
    if (instruction_set == "auto" || instruction_set == set.name) return set.kernels();
    allowed += std::string(", ") + set.name;
  }
  throw std::invalid_argument("kernels = \"" + std::string(instruction_set) +
                              "\" is not allowed: on this processor it takes " + allowed);
}

Kernels<double> scalar_kernels() { return block_kernels::all<double>(); }

}  // namespace spinodal
