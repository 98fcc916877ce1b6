#include <iostream>

double solve();
const char* host_compiler();

int main() { std::cout << solve() << " by the " << host_compiler() << " compiler\n"; }
