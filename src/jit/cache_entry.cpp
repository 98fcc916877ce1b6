#include "jit/cache_entry.hpp"

#include <cstdint>

#include "support/formatted.hpp"

namespace heddle::detail::jit {
namespace {

constexpr std::size_t digest_size = 16;

/// FNV-1a, in hexadecimal. It finds damage; the folder's permissions are what keep other users out.
std::string digest(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return formatted("{:016x}", hash);
}

std::string heading_for(std::string_view key) { return formatted("\nheddle 1 {}\n{}", key.size(), key); }

}  // namespace

std::string entry_name(std::string_view key) { return digest(key); }

std::string pack_entry(std::string_view key, std::string_view bytes) {
  const std::string rest = heading_for(key).append(bytes);
  return digest(rest) + rest;
}

std::optional<std::string> unpack_entry(std::string_view key, std::string_view entry) {
  if (entry.size() <= digest_size) return std::nullopt;
  const std::string_view rest = entry.substr(digest_size);
  const std::string heading = heading_for(key);
  if (!rest.starts_with(heading) || !entry.starts_with(digest(rest))) return std::nullopt;
  return std::string{rest.substr(heading.size())};
}

}  // namespace heddle::detail::jit
