#include <iostream>

#include "program.hpp"

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  const hd::queue q{hd::device::select()};
  programs().at(argv[1])(q, argc > 2);
  q.wait();
  return 0;
} catch (const hd::error& thrown) {
  std::cerr << thrown.what() << '\n';
  return 1;
}
