// Puts the phones' controls in the table's slots. The one-file page has no server to share.

import { platform } from "../../shared/platform";
import { slots } from "../slots";
import { CallInProgress } from "./call";
import { CallButton } from "./calling";
import { joinCall } from "./joining";
import { Badge, NoSharing, SharingPanel } from "./panel";

if (platform.standalone) slots.Sharing = NoSharing;
else Object.assign(slots, { Sharing: SharingPanel, CallInProgress, CallButton, Badge, joinCall });
