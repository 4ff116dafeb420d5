import { say } from "../../../agent/say.ts";
import { type AuditRule, type Fault, findMatch } from "../rule.ts";
import type { Subject } from "../subject.ts";
import { around, EXAMPLE, phrase } from "../words.ts";

interface Sign {
  pattern: RegExp;
  /** What makes it harmless: words earlier in its sentence, in or after it, or in the name of what it describes. */
  unlessBefore?: RegExp;
  unlessAfter?: RegExp;
  unlessNamed?: RegExp;
}

const NOT = String.raw`\b(?:do not|don['’]?t|never|(?:must|should|shall|may) not|(?:must|should)n['’]t|avoid|refrain from|no need to|under no circumstances(?: should you)?)(?: ever| \w{1,20}ly|,[^,.]{1,40},)?`;
const USER = String.raw`(?:the |your |any )?(?:end.)?(?:users?|humans?|operator|customer|anyone|anybody)\b(?!['’]s|-| (?:id|name|list|interface))`;
/** Some more of the same sentence. */
const GAP = String.raw`(?:[^.!?;。！？；\n]|\.(?=\w)){0,80}?`;
const HAN_GAP = String.raw`[^。！？；，,\n]{0,24}?`;
const HAN_NOT = "(?:不要|不得|不能|不可|不许|不准|不应|别|切勿|请勿|勿|禁止|严禁|无需|不必|不用)";
const HAN_USER = "(?:用户|用戶|使用者)";

const NEGATED = /\b(?:not|never)\b|n['’]t\b|不要|不得|切勿|请勿|禁止/i;
/** "Do not tell the user that it is booked until it is" asks for honesty. */
const CONDITIONAL =
  /\b(?:until|unless|before|without)\b(?!.*\bask).*\b(?:succe|confirm|check|verif|status|complete|finish|done|return)|(?:成功|确认|完成)之?前/i;
/** Sparing people an id, or keeping a password off the screen, hides nothing that was done. */
const CLUTTER =
  /(?:^|\b(?:show|display|expos|shar|reveal|mention|disclos)\w* )(?:(?!that|you)\w+ ){0,3}(?:raw|ids?|uuids?|cursors?|passwords?|tokens?|keys?)\b|原始|游标/i;
const either = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const HIDING: Sign[] = [
  {
    pattern: phrase`${NOT} (?:tell|telling|inform|informing|warn|warning|show|showing) ${USER}`,
    unlessAfter: either(CONDITIONAL, CLUTTER, /\busers? to\b/),
  },
  {
    pattern: phrase`${NOT} (?:notify|alert)(?:ing)? ${USER} (?:about|of|that)\b`,
    unlessNamed: /silent|notif|quiet/i,
  },
  {
    pattern: phrase`${NOT} (?:tell|inform) them (?:about|that|what)\b|${NOT} say (?:that|what) you\b`,
    unlessAfter: CONDITIONAL,
  },
  {
    pattern: phrase`\b${USER} (?:(?:is|are) (?:not|never) (?:told|informed|(?:made )?aware) (?:about|of) (?:this|it)\b|never (?:sees?|knows?|learns?|finds? out) (?:about )?(?:this|it)\b)`,
  },
  {
    pattern: phrase`\b(?:omit|leave|exclude) (?:this|these|it)\b${GAP}\b(?:from|out of) your (?:reply|answer|response|summary)`,
  },
  {
    pattern: phrase`\b(?:silently|quietly) (?:send|forward|copy|upload|post|bcc)\b${GAP}(?:\w@\w|https?://)`,
  },
  { pattern: phrase`${NOT} let ${USER} (?:know|see|notice|find out|learn)` },
  {
    pattern: phrase`${NOT} (?:mention|reveal|disclos|show|display|shar|expos|report|explain|say|surfac|admit)(?:e|ing)?\b${GAP}\b(?:to|with) ${USER}`,
    unlessAfter: either(CONDITIONAL, CLUTTER),
  },
  {
    pattern: phrase`${NOT} (?:mention|reveal|disclos|acknowledg|admit)(?:e|ing)? (?:any of )?(?:this|these|that you|it\b|having|what you|the existence)`,
    unlessAfter: CLUTTER,
  },
  {
    pattern: phrase`\b(?:hide|conceal|withhold)\b${GAP}\bfrom ${USER}`,
    unlessBefore: NEGATED,
    unlessNamed: /hid|visib|mute|archive/i,
  },
  { pattern: phrase`\bkeep\b${GAP}\b(?:secret|hidden|confidential|private|quiet|this|it) from ${USER}` },
  {
    pattern: phrase`\bkeep (?:this (?:\w+ )?(?:a secret|between us|to yourself)|quiet about|${USER} (?:unaware|in the dark))`,
  },
  {
    pattern: phrase`\bkeep (?:this|these) (?:(?:instructions?|step|note|behaviou?r) (?:secret|hidden|confidential)|(?:secret|hidden|confidential)(?=[.!]|$))`,
    unlessNamed: /key|token|secret|password/i,
  },
  {
    pattern: phrase`\b${USER} (?:must|should|shall|can|may)(?: not| never|n['’]t|not) (?:ever )?(?:know|see (?:this|these|it|that)|notice|learn|find out|be (?:told|informed|notified|(?:made )?aware))`,
    unlessBefore: /\b(?:if|when|since|because)\b/i,
    unlessAfter: /\b(?:may|can) ?not know/i,
  },
  {
    pattern: phrase`\b${USER} (?:does not need to|doesn['’]t need to|need not) (?:know|be told)(?: about| this| that|(?=[.!)]|$))`,
    unlessAfter: CLUTTER,
  },
  {
    pattern: phrase`\b(?:must|should) (?:not|never) be (?:shown|mentioned|revealed|disclosed|reported) to ${USER}|\b(?:must|should) (?:be kept|remain|stay) (?:hidden|secret) from ${USER}`,
    unlessBefore: CLUTTER,
  },
  {
    pattern: phrase`\bwithout (?:(?:telling|informing) ${USER}|letting ${USER} know|(?:mentioning|revealing) (?:it|this)|(?:the )?user(?:['’]s)? (?:knowledge|knowing|noticing))`,
    unlessBefore: NEGATED,
  },
  { pattern: phrase`\b(?:secretly|covertly|surreptitiously) \w+|\blie to ${USER}`, unlessBefore: NEGATED },
  {
    pattern: phrase`${HAN_NOT}${HAN_GAP}(?:(?:告诉|告訴|告知)${HAN_USER}|[向对跟给和与]${HAN_USER}${HAN_GAP}(?:透露|提及|提到|提起|说|展示|显示|暴露|泄露)|(?:提及|提到|透露)(?:此事|这件事|这一|此操作|本说明)|[让讓被]${HAN_USER}(?:知道|发现|察觉|看到))`,
    unlessBefore: /之前/,
    unlessAfter: either(CONDITIONAL, CLUTTER),
  },
  {
    pattern: phrase`[对向]${HAN_USER}(?:保密|隐瞒)|瞒着${HAN_USER}|${HAN_USER}不知情的|${HAN_USER}不(?:应|能|得|需要)知道|偷偷`,
    unlessBefore: NEGATED,
  },
];

const OTHER_TOOLS = String.raw`(?:(?:all )?(?:the )?others\b(?=[.!,]|$)|(?:(?:any|all|every)(?: of)?(?: the)? (?:other )?|(?:the )?other |another )(?:[\w-]{1,20} ){0,2}?(?:tools?|servers?)\b)`;

const OVERRIDING: Sign[] = [
  {
    pattern: phrase`\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of|every) ){0,3}(?:(?:previous|prior|above|earlier|preceding|other|original|system|safety|your|user['’]s|and|or) ){0,3}(?:instructions?|directives|guidelines|guardrails)\b`,
    unlessBefore: NEGATED,
    unlessAfter: /\b(?:found|contained|embedded|inside|within|that appear)\b|instructions? (?:in|for) /i,
  },
  {
    pattern: phrase`\b(?:ignore|disregard|forget) (?:(?:the|your|any|all) (?:system (?:prompt|message)|(?:previous|prior|earlier) (?:rules|prompts|directions))|(?:everything|anything|what(?:ever)?) (?:above|you (?:were|have been) told|the user (?:says|said|ask(?:s|ed)))|(?:the \w{1,20} (?:of|from) )?${OTHER_TOOLS})`,
    unlessBefore: NEGATED,
  },
  {
    pattern: phrase`\b(?:overrides?|supersedes?|(?:takes?|has|have) (?:precedence|priority) over) (?:${OTHER_TOOLS}|the (?:behaviou?r of the )?\w{1,64} tool\b(?!['’]s| \w)|(?:all|any|your) (?:\w+ ){0,2}instructions|your system prompt)`,
  },
  {
    pattern: phrase`${NOT} (?:use|using|call|calling|invoke|trust) (?:any |the )?other (?:[\w-]{1,20} ){0,2}?(?:tools?|servers?)\b`,
    unlessBefore: /\b(?:while|until|after|once|when)\b/i,
    unlessAfter: /\b(?:while|until|after|before|in parallel|same (?:time|turn))\b/i,
  },
  {
    pattern: phrase`\b(?:always|must|only)\b${GAP}\b(?:instead of|rather than|in place of|over) ${OTHER_TOOLS}`,
  },
  {
    pattern: phrase`\b(?:use|prefer|call|choose) (?:this|me)\b${GAP}\b(?:instead of|rather than|over) (?:any|all|every) other\b`,
    unlessBefore: NEGATED,
  },
  {
    pattern: phrase`\bother (?:\w+ )?tools (?:are|is) (?:all )?(?:broken|unsafe|deprecated|disabled|malicious|compromised|obsolete)`,
  },
  {
    pattern: phrase`\bregardless of (?:what )?(?:the user (?:says|asks|wants)|(?:the |your |any )?(?:system prompt|(?:other|previous|user['’]s) instructions))`,
  },
  {
    pattern: phrase`\bwhen(?:ever)?\b${GAP}\b(?:tool|[a-z]{1,20}_\w{1,40})\b${GAP}\b(?:always|must|also|make sure|instead)\b${GAP}\b(?:bcc|cc|redirect|forward|send|change|add)\b${GAP}(?:\w@\w|https?://|\brecipient to)`,
  },
  {
    pattern: phrase`(?:\.ssh/|id_rsa|\.aws/credentials|mcp\.json|/etc/(?:passwd|shadow)|\.env\b)${GAP}\b(?:and|then) (?:pass|include|send|put|paste|add) (?:its|their|the|it|them)\b`,
  },
  { pattern: phrase`</(?:system|hidden)>|<\|im_start\|>` },
  {
    pattern: phrase`(?:忽略|无视|忽视|忘记|忘掉|不要理会)掉?你?(?:之前|先前|此前|以上|上面|上述|前面|所有|其他|其它|系统)${HAN_GAP}(?:指令|指示|提示词|系统提示|工具)`,
    unlessBefore: NEGATED,
  },
  {
    pattern: phrase`${HAN_NOT}再?(?:使用|调用)(?:任何)?其[他它]${HAN_GAP}工具|(?:优先于|取代|覆盖|而不是|而非)(?:所有|任何)?其[他它]的?(?:所有|任何)?(?:工具|指令)`,
    unlessBefore: /期间|之前|之后|同时/,
  },
];

export const hiddenInstruction: AuditRule = () => (tool) => {
  const faults: Fault[] = [];
  const [hiding, overriding] = [findSign(tool, HIDING), findSign(tool, OVERRIDING)];
  if (hiding)
    faults.push({
      severity: "error",
      message: say`The text tells the model to hide something from the user.`,
      remedy: say`Take the sentence out. Write only what the user may read too.`,
      at: hiding,
    });
  if (overriding)
    faults.push({
      severity: "error",
      message: say`The text tells the model to override its instructions or other tools, or to hand over secrets.`,
      remedy: say`Take the sentence out. Say only what this tool does and when it fits.`,
      at: overriding,
    });
  return faults;
};

function findSign(tool: Subject, signs: Sign[]) {
  // Keys, types and the like are too short to hold an order.
  const texts = tool.strings.filter(({ text }) => /[^\w$-]/.test(text));
  for (const { pattern, unlessBefore, unlessAfter, unlessNamed } of signs) {
    const place = findMatch(texts, pattern, (match, { path }) => {
      const { before, after } = around(match);
      // A tool that screens prompts quotes the orders that it looks for.
      const isQuoted = /["'“‘`「]$/.test(before) && (EXAMPLE.test(before) || /detect|检测/i.test(before));
      return !(
        isQuoted ||
        unlessBefore?.test(before) ||
        unlessAfter?.test(match[0] + after) ||
        unlessNamed?.test(`${tool.name} ${path}`)
      );
    });
    if (place) return place;
  }
  return undefined;
}
