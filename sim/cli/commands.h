#pragma once

#include <string>
#include <vector>

namespace tilesim {

enum class ExitCode : int { Passed = 0, KernelFault = 1, InputFault = 2, SimulatorFault = 3 };

using Arguments = std::vector<std::string>;  // those after the command's name

ExitCode run_command(const Arguments& arguments);
ExitCode profile_command(const Arguments& arguments);
ExitCode why_command(const Arguments& arguments);
ExitCode diff_command(const Arguments& arguments);
ExitCode races_command(const Arguments& arguments);
ExitCode test_command(const Arguments& arguments);
ExitCode merge_command(const Arguments& arguments);
ExitCode reference_command(const Arguments& arguments);
ExitCode rules_command(const Arguments& arguments);
ExitCode timing_command(const Arguments& arguments);
ExitCode disasm_command(const Arguments& arguments);

}  // namespace tilesim
