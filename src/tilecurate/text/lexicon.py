"""What is known of English and of software talk, as word lists. Nothing here comes from one tile."""

# Words that carry no subject: grammar, and the verbs and nouns that every rubric and task uses.
EMPTY = """
a about above across after again against all almost along already also although always am among an and another
any anyone anything anywhere are around as at be because been before being below between both but by can cannot
could did do does doing done down during each either else elsewhere enough etc even ever every everything few for
from further get gets got had has have having he her here him his how however i if in inside instead into is it
its itself just least less let like made make makes many may me might more most much must my neither never no none
nor not nothing now of off on once one only onto or other others otherwise our out over own per please quite rather
really same shall she should since so some someone something somewhere still such than that the their them then
there these they this those though through thus to too under unless until up upon us very via was we well were
what whatever when whenever where whether which while who whole whom whose why will with within without would yet
you your e g eg ie vs s t d ll re ve don doesn isn aren won didn
use uses used using include includes included including contain contains contained containing mention mentions
mentioned provide provides provided produce produces produced present appear appears exist exists equivalent similar
agent response output answer solution result code file files task following given need needs needed want wants
team explicit explicitly correct correctly appropriate appropriately properly actual actually e.g i.e
matches pattern case sensitive insensitive says say way thing things new two
"""

# Words that show what a sentence is doing. A term set carries each class as a marker such as `~must`.
CUES = {
    "~must": "must should always required require requires ensure mandatory shall remember",
    "~not": "not never no don't doesn't dont avoid without cannot can't won't neither nor forbidden mustn't"
    " shouldn't nothing",
    "~contrast": "instead rather prefer preferred",
    "~manner": "using via through by use uses",
    "~order": "before after first then afterwards finally last",
    "~exact": "exactly only exact verbatim every each least minimum maximum most",
    "~if": "if when unless otherwise whenever",
    "~because": "because so since",
    "~example": "e.g equivalent",
    "~soft": "may can consider optional optionally recommended recommend might ideally typically usually",
    "~convention": "convention conventions standard standards guideline guidelines house style rule rules policy"
    " practice practices skill",
    "~story": "was were had has been recently currently ago incident company startup wants asked",
    "~speaker": "i i'm i've we we're we've my our me us",
    "~state": "is are isn't aren't has have shows show appears appear seeing see fails still already now",
    "~past": "was were had been added ago yesterday earlier previous recently currently existing",
    "~advice": "says said told expects expect insists prefers note remember reminder hint tip suggests"
    " suggested mentioned advice agreed wrote reads replied likes reviewers reviewer",
    "~restraint": "leave keep alone untouched never nothing anything only stop own separate separately itself",
    "~pronoun": "it its them those that one",
    "~deliver": "produce write create implement build save deliver generate",
    "~vague": "some any somewhere something sensible sensibly reasonable reasonably clear clearly readable"
    " understandable appropriate appropriately general generally mention mentions mentioned considered considers"
    " addressed discussed attempt attempts aware awareness plausible meaningful descriptive helpful good decent"
    " tidy organized organised coherent useful relevant valid well-formed syntactically syntax easy plain"
    " professional consistent complete sense kind acknowledges touches friendly concise accurate accurately",
    "~requested": "requested asked given specified supplied provided task request brief",
    "~exists": "exists exist created produced written defined defines present saved provided",
}

# Each line is one idea. A task that leaks in other words than the criteria still shares these.
SYNONYMS = """
inherit subclass extend derive
override redefine
deprecate obsolete retire sunset
delete remove drop erase discard purge
modify edit change alter touch rewrite
unchanged untouched unmodified intact preserve
propose suggest recommend suggestion proposal
approve approval signoff confirm confirmation consent
refuse decline reject
raise throw
error exception failure fail
catch rescue trap
parameter argument param arg
function method
load fetch retrieve lookup
enqueue queue
check verify validate verification validation
test spec
store persist save
log logger logging
secret credential password
config configuration configure setting
directory folder dir
heading headline title
callback handler hook
duplicate twice repeat
id identifier
limit cap bound max maximum
min minimum
timeout deadline
rollback revert undo
hardcode hardcoded
skip ignore omit
document documentation doc docs
env environment
database db
auth authentication authenticate
authorization authorize permission
mixin concern
prefix prepend
suffix append
flag highlight
warn warning caution
hide conceal obfuscate
repository repo
call invoke
return reply
begin start
end finish
order sort sequence
integer int
string str
mock stub fake
random jitter
pin lock
"""

# Words that open a command.
COMMANDS = """
add aim allow always answer append apply ask assert assign attach avoid be begin bound break build cache call cap
capture catch centre check choose cite close commit configure confirm convert copy cover create cut declare decline
define delegate delete describe disable do document don't drop emit enable end ensure escalate escape explain export
expose extract fetch filter finish flag follow format generate give group guard hand handle have hold implement
import include inherit inject insert invalidate keep label lead leave let limit link list load lock log look make
map mark match mention mock move name never note offer omit open order pair pass pick pin place point prefer prefix
preserve propose provide put quote raise read record refuse register reject remember remove rename render replace
reply report require respond retry return route run save say send separate set show sign skip sort specify spell
split start state stick stop store stub subscribe suffix tag take tell test throw treat update use validate verify
wait wrap write
adjust announce archive audit bake bind bump clamp clean clear collect combine compare compile compute compress consult
decode deploy derive detect discard encode encrypt enforce enqueue exclude fill finalize gather identify increment
acknowledge deduplicate deliver fix ignore indent mask multiply paginate preload scale subtract wire
inform initialize inspect install invoke isolate join measure merge migrate normalise normalize notify pad
parse persist post prepend prioritize publish pull push rebase recommend redact reduce refer rely reset resolve restart
restore restrict reuse revert rewrite roll rotate round sanitize scan select serialize ship squash strip submit suggest
summarise summarize supply switch translate trim truncate turn undo unwrap upgrade upload warn
accept adopt annotate await bundle classify clone comment consume count decide decorate dispatch display divide draw
embed evaluate execute extend forward freeze highlight hide introduce lift loop lower mount nest observe override poll
prompt query search rate release repeat request reserve retain reprocess review schedule scope seal seed share spawn
stage stamp stream surface throttle title track trigger unsubscribe walk watch yield
abbreviate cancel compose construct debounce destroy download paste print promote reconcile revoke simplify terminate
"""

# Words that can open a sentence before "the" or "a", and are no command.
BEFORE_AN_ARTICLE = """
afterward alongside amid around beside beyond behind despite except first half hence later meanwhile near next
outside overall past plus second suppose third throughout tonight tomorrow toward twice unlike whereas worse
beneath maybe nowadays earlier last often soon whilst till overnight seldom underneath
began bought broke brought built chose forgot found gave kept left lost ran saw sent spent took went wrote
"""

NUMBERS = "three four five six seven eight nine ten eleven twelve"
