#include "metagraph/catalog/openlineage_event.h"

#include <algorithm>
#include <tuple>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog::openlineage {
namespace {

void put_escaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == '\\' || c == '@' || c == '#') out += '\\';
    out += c;
  }
}

}  // namespace

std::string Name::qualified(std::string_view field) const {
  std::string out;
  put_escaped(out, name);
  if (!field.empty()) put_escaped(out += '#', field);
  for (const std::string_view scheme : {"postgresql://", "jdbc:postgresql://"}) {
    if (space.starts_with(scheme)) return cat(out, "@postgres://", space.substr(scheme.size()));
  }
  return cat(out, '@', space);
}

Name Name::of(std::string_view qualified) {
  Name parts;
  ByteReader reader(qualified);
  for (Bytes next = reader.take(1); next != "@"; next = reader.take(1)) {
    parts.name += next == "\\" ? reader.take(1) : next;
  }
  parts.space = reader.rest();
  return parts;
}

std::string Field::encoded() const {
  std::string out;
  for (const std::string_view text : {parent_path, type, description}) put_sized(out, text);
  put_signed(out, position);
  return out;
}

Field Field::decode(std::string_view path, Bytes encoded) {
  if (encoded.empty()) return {path};
  ByteReader reader(encoded);
  return {path, reader.sized(), reader.sized(), reader.sized(), reader.signed_varint()};
}

std::string encode_dependencies(std::vector<Dependency> dependencies) {
  std::ranges::sort(dependencies, {}, [](const Dependency& each) {
    checkpoint();
    return std::tie(each.output_field, each.input_dataset, each.input_field, each.transformation,
                    each.is_direct);
  });
  std::string out;
  for (const Dependency& each : dependencies) {
    for (const std::string_view text :
         {each.output_field, each.input_dataset, each.input_field, each.transformation}) {
      put_sized(out, text);
    }
    put_varint(out, each.is_direct ? 1 : 0);
  }
  return out;
}

std::vector<Dependency> decode_dependencies(Bytes encoded) {
  std::vector<Dependency> dependencies;
  for (ByteReader reader(encoded); !reader.done();) {
    dependencies.push_back(
        {reader.sized(), reader.sized(), reader.sized(), reader.sized(), reader.varint() != 0});
  }
  return dependencies;
}

}  // namespace metagraph::catalog::openlineage
