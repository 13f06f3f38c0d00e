#pragma once

#include <cstddef>
#include <type_traits>

/// Tools to hold our declarations against a vendor's header. The proof is that the test compiles.
namespace proof {

/// The vendor's type for one of ours; a type that both sides share maps to itself.
template<class T>
struct Theirs
{
    using Type = T;
};

template<class T>
struct Theirs<T*>
{
    using Type = typename Theirs<T>::Type*;
};

template<class Result, class... Parameters>
struct Theirs<Result(Parameters...)>
{
    using Type = typename Theirs<Result>::Type(typename Theirs<Parameters>::Type...);
};

template<class Ours, class Vendor>
constexpr bool sameSignature = std::is_same_v<typename Theirs<Ours>::Type, Vendor>;

template<class Ours, class Vendor>
constexpr bool sameValue(Ours ours, Vendor vendor)
{
    return static_cast<unsigned long long>(ours) == static_cast<unsigned long long>(vendor);
}

} // namespace proof

#define SAME_TYPE(Ours, Vendor)                                                                                        \
    template<>                                                                                                         \
    struct proof::Theirs<Ours>                                                                                         \
    {                                                                                                                  \
        using Type = Vendor;                                                                                           \
    };                                                                                                                 \
    static_assert(sizeof(Ours) == sizeof(Vendor) && alignof(Ours) == alignof(Vendor));

#define SAME_FIELD(Ours, ourField, vendorField)                                                                        \
    static_assert(offsetof(Ours, ourField) == offsetof(proof::Theirs<Ours>::Type, vendorField));                       \
    static_assert(sizeof(Ours::ourField) == sizeof(proof::Theirs<Ours>::Type::vendorField));
