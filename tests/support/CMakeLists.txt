file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
cutcp_test(support LABEL host SOURCES ${sources} USES support formats)
