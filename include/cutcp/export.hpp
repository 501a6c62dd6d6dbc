// What the shared library exports. All else in it is hidden.
#pragma once

#if defined(_WIN32)
#if defined(CUTCP_BUILDING)
#define CUTCP_API __declspec(dllexport)
#else
#define CUTCP_API
#endif
#define CUTCP_VISIBLE
#define CUTCP_HIDDEN
#else
#define CUTCP_API __attribute__((visibility("default")))
/// For a class without code in the library, whose type must be the same on both sides.
#define CUTCP_VISIBLE CUTCP_API
/// For a private class inside an exported one.
#define CUTCP_HIDDEN __attribute__((visibility("hidden")))
#endif
