#include <gmock/gmock.h>

#include "sim/analysis/profile/profile_files.h"

namespace tilesim {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

std::string log_of(std::vector<Zone> zones, bool with_trace_ids = true) {
    for (Zone& zone : zones) {
        zone.worker = blackhole().worker;
    }
    return device_log({{.workers = {Profile{.end = 100, .worker = blackhole().worker}}}}, zones, blackhole(),
                      with_trace_ids);
}

TEST(DeviceLog, KeepsUsersTextAsText) {
    EXPECT_THAT(log_of({{.core = "brisc", .name = "=a,\"b\"\nc", .source = {"/x,y.cpp", 7}, .start = 5, .end = 9}}),
                HasSubstr("0,1,2,BRISC,2,5,0,1,,,\"'=a,\"\"b\"\" c\",ZONE_START,7,\"/x,y.cpp\",\n"));
}

TEST(DeviceLog, EndsAZoneBeforeTheNextStartsInTheSameCycle) {
    EXPECT_THAT(log_of({{.core = "brisc", .name = "a", .start = 5, .end = 9},
                        {.core = "brisc", .name = "a", .start = 9, .end = 100},
                        {.core = "brisc", .name = "n", .start = 20, .end = 20, .kind = Zone::Kind::Data, .data = 42}},
                       false),
                EndsWith("0,1,2,BRISC,2,9,0,1,a,ZONE_END,0,,\n"
                         "0,1,2,BRISC,2,9,0,1,a,ZONE_START,0,,\n"
                         "0,1,2,BRISC,3,20,42,1,n,TS_DATA,0,,\n"
                         "0,1,2,BRISC,2,100,0,1,a,ZONE_END,0,,\n"
                         "0,1,2,BRISC,1,100,0,1,BRISC-FW,ZONE_END,0,,\n"));
}

}  // namespace
}  // namespace tilesim
