// The levels of a tenant, and the finer privileges that policies give and take.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace metagraph::catalog {

/// Each includes those before it.
enum class Level : std::uint8_t { Read, Write, Admin };

/// "read", "write" or "admin".
std::string_view name_of(Level level);

/// Stored by number, so new ones go last.
enum class Privilege : std::uint8_t {
  EntityRead,
  EntityCreate,
  EntityUpdate,
  EntityDelete,
  TagRead,
  TagAdd,
  TagUpdate,
  TagRemove,
  LabelAdd,
  LabelRemove,
  BusinessUpdate,
  RelationshipAdd,
  RelationshipUpdate,
  RelationshipRemove,
  TypeRead,
  TypeCreate,
  TypeUpdate,
  TypeDelete,
  Export,
  Import,
  Purge,
  Audits,
  Notify,
  DataRead,  ///< Of the tables and views that the tenant tracks.
};
constexpr int kPrivilegeCount = static_cast<int>(Privilege::DataRead) + 1;

/// What a privilege is held on. A relationship's is held on each of its ends.
enum class HeldOn : std::uint8_t { Entity, Type, Tenant };

/// The kind of thing that a use of a privilege names, and a policy's subjects are matched with.
enum class SubjectKind : std::uint8_t { None, Tag, Label, BusinessMetadata, Relationship, Type };

struct PrivilegeInfo {
  std::string_view name;  ///< Atlas's, such as "entity-read".
  Level level;            ///< The least that has it unless a policy says otherwise.
  HeldOn held_on;
  SubjectKind subject = SubjectKind::None;
};

const PrivilegeInfo& info_of(Privilege privilege);

class Privileges {
 public:
  constexpr Privileges(std::initializer_list<Privilege> members = {}) {
    for (const Privilege each : members) add(each);
  }
  static Privileges all() { return from_bits(~0U); }
  /// Bits that stand for none are left out.
  static Privileges from_bits(std::uint64_t bits);

  constexpr void add(Privilege privilege) { bits_ |= bit(privilege); }
  void remove(Privilege privilege) { bits_ &= ~bit(privilege); }
  bool has(Privilege privilege) const { return (bits_ & bit(privilege)) != 0; }
  bool empty() const { return bits_ == 0; }
  std::uint32_t bits() const { return bits_; }
  /// In the order of their numbers.
  std::vector<Privilege> members() const;

  bool operator==(const Privileges&) const = default;

 private:
  static constexpr std::uint32_t bit(Privilege privilege) {
    return 1U << static_cast<unsigned>(privilege);
  }

  std::uint32_t bits_ = 0;
};

/// Those that the level to write gives on entities and relationships.
constexpr Privileges kEditing{
    Privilege::EntityCreate,    Privilege::EntityUpdate,       Privilege::EntityDelete,
    Privilege::TagAdd,          Privilege::TagUpdate,          Privilege::TagRemove,
    Privilege::LabelAdd,        Privilege::LabelRemove,        Privilege::BusinessUpdate,
    Privilege::RelationshipAdd, Privilege::RelationshipUpdate, Privilege::RelationshipRemove};

/// The reverse of PrivilegeInfo::name, in any case. Throws Code::InvalidParameters.
Privilege privilege_called(std::string_view name);

}  // namespace metagraph::catalog
