// Words, passkeys and device linking. See bundle.js for why it imports the app.
import "../main";

export { ApprovePage } from "../pages/ApprovePage";
export { DevicesPage } from "../pages/DevicesPage";
export { SecurePage } from "../pages/SecurePage";
export { SignInPage } from "../pages/SignInPage";
