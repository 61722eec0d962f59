// A zip archive of XML parts, which are unpacked and parsed as a stream, in bounded memory.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace metagraph::cli::spreadsheet {

/// The most bytes that the parts which are read may unpack to, together.
constexpr std::size_t kMostUnpacked = std::size_t{128} << 20U;

/// A start tag. Its name and those of its attributes go without their prefixes.
class XmlElement {
 public:
  XmlElement(const char* name, const char** attributes);

  std::string_view name() const { return name_; }
  /// Empty if it lacks the attribute.
  std::string_view operator[](std::string_view attribute) const;

 private:
  std::string_view name_;
  const char** attributes_;
};

/// Each may be empty, and may throw. A text may come in pieces.
struct XmlHandlers {
  std::function<void(const XmlElement&)> start{};
  std::function<void(std::string_view name)> end{};
  std::function<void(std::string_view)> text{};
};

/// Throws Code::InvalidFile for a workbook that is not as it must be.
[[noreturn]] void throw_damaged_workbook(std::string_view problem);

class XmlArchive {
 public:
  /// It keeps a view of `bytes`.
  explicit XmlArchive(std::string_view bytes);

  /// Throws Code::LimitExceeded past kMostUnpacked.
  void parse(const std::string& part, const XmlHandlers& handlers);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::size_t unpacked_ = 0;
};

}  // namespace metagraph::cli::spreadsheet
